#include "tests/oracle/fault_injection/fake_library.hpp"

#include <algorithm>
#include <cstring>

#include "stridewise/copy.hpp"
#include "stridewise/oracle/kit.hpp"
#include "stridewise/overlap.hpp"

namespace stridewise::fault_injection {
namespace {

std::vector<std::int64_t> list_addresses(const Layout& layout) {
  std::vector<std::int64_t> addresses;
  addresses.reserve(layout.element_count());
  for (const std::int64_t address : layout.addresses()) addresses.push_back(address);
  return addresses;
}

struct Library {
  using Item = std::byte;
  using Bytes = std::span<std::byte>;
  using Tensor = View;

  oracle::Dialect dialect() const {
    oracle::Dialect dialect = {.library = "fake", .itemsizes = {1, 2, 4, 8}};
    dialect.ops = {"as_strided", "permute",  "transpose", "slice",        "select",
                   "flip",       "squeeze",  "unsqueeze", "broadcast_to", "broadcast_with",
                   "view",       "diagonal", "unfold"};
    if (options.restrict_dialect) options.restrict_dialect(dialect);
    return dialect;
  }

  View base(Bytes bytes, const Dims& shape, std::int64_t size) {
    data = bytes;
    itemsize = size;
    return {shape, Layout::row_major(shape)->strides()};
  }

  Result<View> apply(const View& view, const oracle::Step& step) const {
    for (const Fault& fault : options.faults) {
      if (auto wrong = fault.step ? fault.step(view, step) : std::nullopt) return std::move(*wrong);
    }
    return apply_correct_step(view, step);
  }

  oracle::Description describe(const View& view) const {
    if (options.hides_layout) return {view.shape};
    oracle::Description description = {view.shape, view.strides, view.offset};
    const auto layout = to_layout(view);
    if (!layout) return description;
    description.c_contiguous = layout->is_c_contiguous();
    description.f_contiguous = layout->is_f_contiguous();
    description.required_size = layout->required_size();
    for (const Fault& fault : options.faults) {
      if (fault.describe) fault.describe(*layout, description);
    }
    return description;
  }

  static Result<std::int64_t> address(const View& view, const Dims& index) {
    const auto layout = to_layout(view);
    return layout ? layout->address(index) : layout.error();
  }

  Result<void> read(const View& view, Bytes out) const {
    return transfer_elements(oracle::queries::Read(), out, Layout::row_major(view.shape), data,
                             to_layout(view));
  }
  Result<void> write(const View& view, Bytes item) const {
    return transfer_elements(oracle::queries::Write(), data, to_layout(view), item,
                             Layout() | broadcast_to(view.shape));
  }
  Result<void> copy(const View& to, const View& from) const {
    return transfer_elements(oracle::queries::Copy(), data, to_layout(to), data, to_layout(from));
  }

  Result<bool> overlap(const View& first, const View& second) const {
    const auto a = to_layout(first);
    const auto b = to_layout(second);
    if (!a || !b) return (a ? b : a).error();
    for (const Fault& fault : options.faults) {
      if (fault.overlap) return fault.overlap(*a, *b);
    }
    return find_overlap(*a, 1, *b, 1)->answer == Answer::yes;
  }

  Result<void> transfer_elements(oracle::Query query, Bytes to_bytes, const Result<Layout>& to,
                                 Bytes from_bytes, const Result<Layout>& from) const {
    if (!to || !from) return (to ? from : to).error();
    const auto has_transfer_fault = [](const Fault& fault) {
      return static_cast<bool>(fault.transfer);
    };
    if (std::ranges::none_of(options.faults, has_transfer_fault) || to->shape() != from->shape()) {
      return stridewise::copy(to_bytes, *to, from_bytes, *from, itemsize);
    }
    Transfer transfer = {query, itemsize, *to, *from, list_addresses(*to), list_addresses(*from)};
    for (const Fault& fault : options.faults) {
      if (fault.transfer) fault.transfer(transfer);
    }
    const std::vector<std::byte> before(from_bytes.begin(), from_bytes.end());
    for (std::size_t i = 0; i < transfer.to_offsets.size(); ++i) {
      const std::size_t target = transfer.to_offsets[i] * itemsize;
      const std::size_t origin = transfer.from_offsets[i] * itemsize;
      if (target >= to_bytes.size() || origin >= from_bytes.size()) continue;
      std::memmove(&to_bytes[target], transfer.reads_first ? &before[origin] : &from_bytes[origin],
                   transfer.bytes_moved);
    }
    return {};
  }

  FakeLibraryOptions options;
  Bytes data = {};
  std::int64_t itemsize = 0;
};

}  // namespace

Result<Layout> to_layout(const View& view) {
  return Layout::strided(view.shape, view.strides, view.offset);
}

Result<View> apply_correct_step(const View& view, const oracle::Step& step) {
  const auto result = std::visit(
      [&]<class Op>(const Op& op) -> Result<Layout> {
        if constexpr (op::Applies<Layout, Op>) return to_layout(view) | op;
        oracle::unsupported();
      },
      step);
  if (!result) return result.error();
  return View{result->extents(), result->strides(), result->offset()};
}

std::unique_ptr<oracle::InProcessSubject> make_fake_subject(FakeLibraryOptions options) {
  return oracle::make_subject(Library{std::move(options)});
}

}  // namespace stridewise::fault_injection
