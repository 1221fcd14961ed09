#include <set>
#include <vector>

#include "properties/copy/generate_any_case.hpp"
#include "properties/harness/generators.hpp"
#include "properties/harness/law.hpp"
#include "stridewise/copy.hpp"
#include "stridewise/reference/copy.hpp"

namespace stridewise::properties {
namespace {

using Buffer = std::vector<std::byte>;

STRIDEWISE_SUITE(Copy);

template <class L>
struct Tensor {
  Tensor(const L& tensor_layout, std::int64_t size, std::uint64_t seed)
      : layout(tensor_layout), item_size(size), bytes(tensor_layout.required_size() * size) {
    fill_random(bytes, seed);
  }

  bool copy_from(const Tensor& source) {
    return copy(bytes, layout, source.bytes, source.layout, item_size).has_value();
  }

  L layout;
  std::int64_t item_size;
  Buffer bytes;
};

/// Small layouts of one shape, whose buffers can be allocated.
template <class L>
struct TensorGenerator {
  explicit TensorGenerator(ChoiceSource& choice_source)
      : choices(choice_source),
        extents(oracle::generate_extents(choices, oracle::Scale::small)),
        item_size(choices.next_in_range(1, 9)) {
    log_value("item size", item_size);
  }

  Tensor<L> generate(std::string_view name) {
    L layout = as<L>(oracle::generate_layout(choices, extents, oracle::Scale::small));
    if (layout.required_size() > 1 << 14) layout = L::column_major(extents).value();
    log_value(name, layout);
    return {layout, item_size, ++seed};
  }

  Tensor<L> make_dense() { return {L::row_major(extents).value(), item_size, ++seed}; }

  ChoiceSource& choices;
  Dims extents;
  std::int64_t item_size;
  std::uint64_t seed = 0;
};

TYPED_TEST(Copy, WritesOnlyAddressedItems) {
  for_all([](ChoiceSource& choices) {
    TensorGenerator<TypeParam> tensors(choices);
    Tensor to = tensors.generate("destination");
    const Tensor from = tensors.generate("source");
    const auto written = as<reference::Layout>(to.layout).addresses().value();
    const auto read = as<reference::Layout>(from.layout).addresses().value();
    const bool has_self_overlap = std::set(written.begin(), written.end()).size() < written.size();
    Buffer expected = to.bytes;
    for (std::size_t i = 0; i < written.size() && !has_self_overlap; ++i) {
      std::copy_n(&from.bytes[read[i] * to.item_size], to.item_size,
                  &expected[written[i] * to.item_size]);
    }
    require(to.copy_from(from) != has_self_overlap,
            "the copy fails exactly if the destination overlaps itself");
    require(to.bytes == expected, "only the addressed items change, and none on an error");
  });
}

TYPED_TEST(Copy, ComposesThroughAnyLayout) {
  for_all([](ChoiceSource& choices) {
    TensorGenerator<TypeParam> tensors(choices);
    const Tensor from = tensors.generate("source");
    Tensor intermediate = tensors.generate("intermediate");
    Tensor direct = tensors.make_dense();
    Tensor indirect = tensors.make_dense();
    if (!intermediate.copy_from(from)) return;
    require(direct.copy_from(from) && indirect.copy_from(intermediate),
            "a dense destination is accepted");
    require(direct.bytes == indirect.bytes, "two copies compose to one");
  });
}

TYPED_TEST(Copy, OverlappingCopyEqualsCopyFromSnapshot) {
  for_all([](ChoiceSource& choices) {
    TensorGenerator<TypeParam> tensors(choices);
    Tensor to = tensors.generate("destination");
    Tensor snapshot = tensors.generate("source");
    const copy_internal::Tuning tuning = {.stack_temporary_bytes = choices.pick({0, 4096}),
                                          .use_solver = !choices.next_bool(4)};
    Buffer shared(std::max(to.bytes.size(), snapshot.bytes.size()));
    fill_random(shared, 0);
    to.bytes = snapshot.bytes = shared;
    Result<void> in_place;
    if constexpr (std::is_same_v<TypeParam, Layout>) {
      in_place = copy(shared, to.layout, shared, snapshot.layout, to.item_size, {}, tuning);
    } else {
      in_place = copy(shared, to.layout, shared, snapshot.layout, to.item_size);
    }
    require(in_place.has_value() == to.copy_from(snapshot), "overlap causes no error");
    require(shared == to.bytes, "the result is that of copying from a snapshot");
  });
}

TEST(CopyMatchesReference, OnArbitraryLayoutsAndErrors) {
  for_all([](ChoiceSource& choices) { check_copy(generate_any_case(choices)); }, 10'000);
}

TEST(CopyMatchesReference, OnKernelShapes) {
  for_all([](ChoiceSource& choices) { check_copy(generate_kernel_case(choices)); });
}

TEST(CopyMatchesReference, OnNonTemporalTransposes) {
  for_all([](ChoiceSource& choices) { check_copy(generate_non_temporal_case(choices)); }, 400);
}

}  // namespace
}  // namespace stridewise::properties
