// Queries on a layout.

#include <ostream>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "layout/arithmetic.hpp"
#include "stridewise/layout.hpp"
#include "stridewise/notation.hpp"

namespace stridewise {
namespace {

/// Whether the stride of each axis `get_axis(i)` is the product of the extents of those before it.
template <class GetAxis, class Projection>
bool is_packed(const Layout& layout, GetAxis get_axis, Projection project_stride) {
  std::int64_t expected = 1;
  bool packed = true;
  for (std::size_t position = 0; position < layout.rank(); ++position) {
    const std::size_t axis = get_axis(position);
    const std::int64_t extent = layout.extents()[axis];
    packed &= extent == 1 || std::cmp_equal(project_stride(layout.strides()[axis]), expected);
    expected *= extent;
  }
  return packed || expected == 0;
}

}  // namespace

Result<std::int64_t> Layout::stride(std::int64_t axis) const {
  const std::size_t normalized = normalize_index(axis, rank());
  if (normalized >= rank()) return errors::axis_out_of_range("stride", axis, rank());
  return strides_[normalized];
}

Result<std::int64_t> Layout::address(const Dims& index) const {
  if (index.size() != rank()) {
    return errors::wrong_length("address", "indices", index.size(), rank());
  }
  // Unsigned: an empty layout's unused strides may overflow the sum before its empty axis is
  // reached.
  auto sum = static_cast<std::uint64_t>(offset_);
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    const auto extent = static_cast<std::size_t>(extents()[axis]);
    const std::size_t normalized = normalize_index(index[axis], extent);
    if (normalized >= extent) {
      return errors::index_out_of_range("address", index[axis], axis, extents()[axis]);
    }
    sum += normalized * static_cast<std::uint64_t>(strides_[axis]);
  }
  return static_cast<std::int64_t>(sum);
}

AddressRange Layout::addresses() const {
  const Layout merged = *apply(op::Coalesce{});
  if (merged.is_scalar()) return {{1}, {0}, offset_, 1};
  return {merged.extents(), merged.strides(), offset_, element_count()};
}

std::optional<std::int64_t> Layout::lowest_address() const {
  if (is_empty()) return std::nullopt;
  return get_address_bounds<std::int64_t>(extents(), strides_, offset_).lowest;
}

std::optional<std::int64_t> Layout::highest_address() const {
  if (is_empty()) return std::nullopt;
  return required_size() - 1;
}

std::int64_t Layout::required_size() const {
  // Every copy calls this, so it does not use `get_address_bounds`, which needs a separate pass to
  // detect an empty layout. Unsigned, since an empty layout's sum may wrap.
  auto size = static_cast<std::uint64_t>(offset_) + 1;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    if (extents()[axis] == 0) return 0;
    size +=
        static_cast<std::uint64_t>(extents()[axis] - 1) * std::max<std::int64_t>(strides_[axis], 0);
  }
  return static_cast<std::int64_t>(size);
}

Result<void> Layout::check_fits(std::int64_t storage_size) const {
  if (storage_size < 0) {
    return errors::below_minimum("layout", "storage_size", storage_size, 0);
  }
  if (required_size() > storage_size) {
    return errors::storage_too_small("layout", required_size(), storage_size);
  }
  return {};
}

bool Layout::is_c_contiguous() const {
  return is_packed(
      *this, [&](std::size_t position) { return rank() - 1 - position; }, std::identity{});
}

bool Layout::is_f_contiguous() const { return is_packed(*this, std::identity{}, std::identity{}); }

bool Layout::is_dense() const {
  const Dims order = memory_order();
  return is_packed(
      *this, [&](std::size_t position) { return order[rank() - 1 - position]; }, magnitude);
}

Dims Layout::memory_order() const {
  Dims order(rank());
  const bool empty = is_empty();
  // An insertion sort that skips the unit axes.
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    std::size_t insert_position = axis;
    for (std::size_t before = axis; !empty && extents()[axis] > 1 && before-- > 0;) {
      if (extents()[before] == 1) continue;
      if (magnitude(strides_[order[before]]) >= magnitude(strides_[axis])) break;
      order[insert_position] = order[before];
      insert_position = before;
    }
    order[insert_position] = static_cast<std::int64_t>(axis);
  }
  return order;
}

bool Layout::strides_descend() const {
  const Dims order = memory_order();
  return std::is_sorted(order.begin(), order.end());
}

std::size_t Layout::hash() const {
  return hash_dims(strides_, hash_dims(extents(), static_cast<std::size_t>(offset_)));
}

bool equivalent(const Layout& a, const Layout& b) {
  if (a.shape() != b.shape()) return false;
  if (a.is_empty()) return true;
  for (std::size_t axis = 0; axis < a.rank(); ++axis) {
    if (a.extents()[axis] > 1 && a.strides()[axis] != b.strides()[axis]) return false;
  }
  return a.offset() == b.offset();
}

std::string to_string(const Layout& layout) {
  return notation::layout(layout.extents(), layout.strides(), layout.offset());
}

std::ostream& operator<<(std::ostream& out, const Layout& layout) {
  return out << to_string(layout);
}

}  // namespace stridewise
