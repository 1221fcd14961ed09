// A law tests only the inputs that it is given, so each class of input has a minimum frequency.

#include <map>

#include "generate/step_fields.hpp"
#include "properties/laws/helpers.hpp"

namespace stridewise::properties {
namespace {

constexpr int sample_size = 10000;

class ClassFrequencies {
 public:
  void record(const std::string& name, double min_percent, bool condition) {
    InputClass& entry = classes_[name];
    entry.min_percent = min_percent;
    entry.count += condition ? 1 : 0;
    ++entry.total;
  }

  void expect_min_frequencies() const {
    for (const auto& [name, entry] : classes_) {
      EXPECT_GE(100.0 * entry.count / entry.total, entry.min_percent) << name << " has become rare";
    }
  }

 private:
  struct InputClass {
    double min_percent = 0;
    int count = 0;
    int total = 0;
  };
  std::map<std::string, InputClass> classes_;
};

/// Within 2 of 2^bits, of either sign.
bool is_near(std::int64_t value, int bits) {
  const Int128 distance = Int128{oracle::magnitude(value)} - (Int128{1} << bits);
  return -2 <= distance && distance <= 2;
}

void record_layout(ClassFrequencies& frequencies, const reference::Layout& layout) {
  const auto has_extent = [&](auto predicate) {
    return std::ranges::any_of(layout.extents(), predicate);
  };
  const auto has_stride = [&](bool used, auto predicate) {
    return std::ranges::any_of(make_iota(layout.rank()), [&](std::int64_t axis) {
      return (layout.extents()[axis] > 1 && !layout.is_empty()) == used &&
             predicate(layout.strides()[axis]);
    });
  };
  const auto near_int32 = [](std::int64_t value) { return is_near(value, 31); };
  const auto near_int64 = [](std::int64_t value) { return is_near(value, 63); };
  frequencies.record("an empty axis", 4, layout.is_empty());
  frequencies.record("a unit axis", 20, has_extent([](auto extent) { return extent == 1; }));
  frequencies.record("a scalar", 2, layout.is_scalar());
  frequencies.record("more axes than are stored inline", 0.7, layout.rank() > 8);
  frequencies.record("the highest rank", 0.05, layout.rank() == max_rank);
  frequencies.record("a zero stride", 4, has_stride(true, [](auto stride) { return stride == 0; }));
  frequencies.record("a negative stride", 8,
                     has_stride(true, [](auto stride) { return stride < 0; }));
  frequencies.record("a stride past int32", 2,
                     has_stride(true, [](auto s) { return s >> 31 > 0; }));
  frequencies.record("an unused stride at the edge of int64", 0.7, has_stride(false, near_int64));
  frequencies.record("an extent at the edge of int32", 2, has_extent(near_int32));
  frequencies.record("an extent at the edge of int64", 0.3, has_extent(near_int64));
  frequencies.record("an address at the edge of int32", 1.5, near_int32(layout.required_size()));
  frequencies.record("an address at the edge of int64", 3, near_int64(layout.required_size()));
  frequencies.record("a dense layout that is not contiguous", 2,
                     layout.is_dense() && !layout.is_c_contiguous());
}

TEST(Generator, MeetsMinimumLayoutClassFrequencies) {
  ClassFrequencies frequencies;
  for (int i = 0; i < sample_size; ++i) {
    oracle::SeededChoiceSource choices(1, i);
    record_layout(frequencies, generate_any_layout<reference::Layout>(choices));
  }
  frequencies.expect_min_frequencies();
}

TEST(Generator, MeetsMinimumOperationClassFrequencies) {
  ClassFrequencies frequencies;
  for (int i = 0; i < 3 * sample_size; ++i) {
    oracle::SeededChoiceSource choices(2, i);
    const auto layout = generate_any_layout<reference::Layout>(choices);
    const Operation operation = oracle::generate_operation(choices, layout, Scale::any);
    const auto result = layout | operation;
    for (std::size_t kind = 0; kind < std::variant_size_v<Operation>; ++kind) {
      const std::string name(oracle::get_step_name(kind));
      frequencies.record("a valid " + name, 1.5, operation.index() == kind && result);
      if (name == op::Coalesce::name) continue;
      frequencies.record("an invalid " + name, 0.1, operation.index() == kind && !result);
    }
    for (auto code = 0; code <= static_cast<int>(ErrorCode::needs_copy); ++code) {
      frequencies.record(std::string(to_string(ErrorCode{code})), 0.4,
                         !result && result.error().code == ErrorCode{code});
    }
    for (const int bits : {31, 63}) {
      bool found = false;
      oracle::for_each_integer(operation, [&](op::Role /*role*/, std::int64_t value) {
        found = found || is_near(value, bits);
      });
      frequencies.record("an argument at the edge of int" + std::to_string(bits + 1), 1, found);
    }
  }
  frequencies.expect_min_frequencies();
}

}  // namespace
}  // namespace stridewise::properties
