// The invariant, explicit strides, and the orders.

#include <variant>

#include "properties/model/address_list.hpp"

namespace stridewise::model {
namespace {

Dims replace_zero_extents(Dims shape) {
  std::ranges::replace(shape, 0, 1);
  return shape;
}

Int128 dot(const Dims& index, const Dims& strides) {
  Int128 sum = 0;
  for (std::size_t axis = 0; axis < index.size(); ++axis)
    sum += Int128{index[axis]} * strides[axis];
  return sum;
}

/// The address of an index is its row-major position, with the axes ordered from slowest to
/// fastest.
Result<Layout> make_layout(const Dims& shape, const order::AxisOrder& order) {
  const auto axes = normalize_permutation(order.axes, shape.size());
  if (!axes) return axes.error();
  return define_layout(shape, [&](const Dims& index) {
    return ravel_index(gather(index, *axes), gather(shape, *axes));
  });
}

Result<Layout> make_layout(const Dims& shape, order::RowMajor /*order*/) {
  return define_layout(shape, [&](const Dims& index) { return ravel_index(index, shape); });
}

Result<Layout> make_layout(const Dims& shape, order::ColumnMajor /*order*/) {
  Dims axes = make_iota(shape.size());
  std::ranges::reverse(axes);
  return make_layout(shape, order::AxisOrder{axes});
}

Result<Layout> make_layout(const Dims& shape, order::ChannelsLast /*order*/) {
  if (shape.size() < 3) return make_error(bad_rank);
  Dims axes = with_removed(make_iota(shape.size()), 1);
  axes.push_back(1);
  return make_layout(shape, order::AxisOrder{axes});
}

Result<Layout> make_layout(const Dims& shape, order::BatchedColumnMajor /*order*/) {
  Dims axes = make_iota(shape.size());
  if (axes.size() >= 2) std::swap(axes[axes.size() - 2], axes.back());
  return make_layout(shape, order::AxisOrder{axes});
}

Result<Layout> make_layout(const Dims& shape, const order::Strides& order) {
  if (order.strides.size() != shape.size()) return make_error(bad_rank);
  if (const auto valid = check_shape(shape); !valid) return valid.error();
  Int128 lowest = 0;
  const auto get_address = [&](const Dims& index) { return dot(index, order.strides) - lowest; };
  for (const Int128 address : list_addresses(shape, get_address).addresses)
    lowest = std::min(lowest, address);
  return define_layout(shape, get_address);
}

Result<Layout> make_layout(const Dims& shape, order::PaddedRows order) {
  if (shape.size() > max_rank) return make_error(bad_rank);
  if (order.pitch < 0 || has_negative(shape)) return make_error(bad_argument);
  const std::int64_t row_length = shape.empty() ? 1 : shape.back();
  if (row_length > order.pitch) return make_error(shape_mismatch);
  return define_layout(shape, [&](const Dims& index) {
    const std::int64_t position = ravel_index(index, shape);
    return Int128{position / row_length} * order.pitch + position % row_length;
  });
}

}  // namespace

Result<void> check_shape(const Dims& shape) {
  if (shape.size() > max_rank) return make_error(bad_rank);
  if (has_negative(shape)) return make_error(bad_argument);
  if (compute_product(replace_zero_extents(shape)) > int64_max) return make_error(overflow);
  return {};
}

Result<Layout> check_addresses(Layout layout) {
  if (layout.is_empty()) return layout;
  if (std::ranges::max(layout.addresses) >= int64_max) return make_error(overflow);
  if (std::ranges::min(layout.addresses) < 0) return make_error(out_of_bounds);
  return layout;
}

void require_small(const Dims& shape) {
  if (compute_product(replace_zero_extents(shape)) > max_listed) throw TooLarge();
}

Result<Dims> normalize_permutation(const Dims& axes, std::size_t rank) {
  if (axes.size() != rank || rank > max_rank) return make_error(bad_rank);
  Dims normalized;
  for (const std::int64_t axis : axes)
    normalized.push_back(normalize_index(axis, rank).value_or(-1));
  if (!std::ranges::is_permutation(normalized, make_iota(rank))) return make_error(bad_axis);
  return normalized;
}

Result<Layout> Layout::of(const Dims& extents, const Order& order) {
  return std::visit([&](const auto& selected) { return make_layout(extents, selected); }, order);
}

Result<Layout> Layout::strided(const Dims& extents, const Dims& strides, std::int64_t offset) {
  if (strides.size() != extents.size()) return make_error(bad_rank);
  return define_layout(extents, [&](const Dims& index) { return offset + dot(index, strides); });
}

Result<Layout> Layout::apply(const op::AsStrided& op) const {
  auto result = strided(op.shape, op.strides, op.offset);
  if (result && result->required_size() > required_size()) return make_error(out_of_bounds);
  return result;
}

bool Layout::matches_strides(const Dims& strides, Int128 offset) const {
  if (strides.size() != rank()) return false;
  Dims index(rank());
  for (const Int128 address : addresses) {
    if (address != offset + dot(index, strides)) return false;
    increment_index(index, shape);
  }
  return true;
}

Int128 Layout::get_axis_step(std::size_t axis) const {
  if (is_empty() || shape[axis] == 1) return 0;
  return at(with_replaced(Dims(rank()), axis, 1)) - addresses.front();
}

// The first step along each axis leaves one candidate for its stride, so there is no search.
bool Layout::has_strides() const {
  Dims index(rank());
  for (const Int128 address : addresses) {
    Int128 predicted = addresses.front();
    for (std::size_t axis = 0; axis < rank(); ++axis)
      predicted += index[axis] * get_axis_step(axis);
    if (address != predicted) return false;
    increment_index(index, shape);
  }
  return true;
}

Int128 Layout::at(const Dims& index) const { return addresses.at(ravel_index(index, shape)); }

}  // namespace stridewise::model
