#include "reference/exact.hpp"

#include <algorithm>

namespace stridewise::reference {
namespace {

std::int64_t value_or_zero(const Integer& value) {
  const bool fits = value <= int64_max && value >= std::numeric_limits<std::int64_t>::min();
  return fits ? static_cast<std::int64_t>(value) : 0;
}

}  // namespace

ExactLayout::ExactLayout(const Layout& layout)
    : ExactLayout(layout.extents(), layout.strides(), layout.offset()) {}

ExactLayout::ExactLayout(const Dims& extents, const Dims& strides, std::int64_t first_address)
    : offset(first_address) {
  for (std::size_t i = 0; i < extents.size(); ++i) axes.push_back({extents[i], strides[i]});
}

Integer ExactLayout::lowest_address() const {
  Integer address = offset;
  for (const Axis& axis : axes) {
    if (axis.stride.sign() < 0) address += (axis.extent - 1) * axis.stride;
  }
  return address;
}

Integer ExactLayout::highest_address() const {
  Integer address = offset;
  for (const Axis& axis : axes) {
    if (axis.stride.sign() > 0) address += (axis.extent - 1) * axis.stride;
  }
  return address;
}

void ExactLayout::insert(std::size_t position, const Axis& axis) {
  axes.insert(axes.nth(position), axis);
}

Axis ExactLayout::remove(std::size_t position) {
  Axis axis = axes[position];
  axes.erase(axes.nth(position));
  return axis;
}

Result<Shape> ExactLayout::make_shape(std::string_view operation_name, const Dims& extents) {
  if (auto valid = check_extents(operation_name, extents); !valid) return valid.error();
  Integer non_zero_product = 1;
  for (const std::int64_t extent : extents) {
    if (extent != 0) non_zero_product *= extent;
  }
  if (non_zero_product > int64_max) return errors::too_many_elements(operation_name, extents);
  Shape shape;
  shape.extents_ = extents;
  return shape;
}

Result<Layout> ExactLayout::to_layout(std::string_view operation_name) const {
  if (axes.size() > max_rank) return errors::too_many_axes(operation_name, axes.size());
  Layout layout;
  Dims extents;
  for (const Axis& axis : axes) {
    if (axis.extent > int64_max) return errors::extent_too_large(operation_name, extents.size());
    extents.push_back(static_cast<std::int64_t>(axis.extent));
    layout.strides_.push_back(value_or_zero(axis.stride));
  }
  layout.offset_ = value_or_zero(offset);

  auto shape = make_shape(operation_name, extents);
  if (!shape) return shape.error();
  layout.shape_ = std::move(*shape);
  if (layout.is_empty()) return layout;

  if (highest_address() >= int64_max) return errors::address_too_high(operation_name, extents);
  if (lowest_address().sign() < 0) {
    return errors::negative_address(operation_name, extents, layout.strides_, layout.offset_);
  }
  return layout;
}

Integer compute_product(const Dims& values) {
  Integer result = 1;
  for (const std::int64_t value : values) result *= value;
  return result;
}

Result<void> check_extents(std::string_view operation_name, const Dims& extents) {
  if (extents.size() > max_rank) return errors::too_many_axes(operation_name, extents.size());
  for (std::size_t i = 0; i < extents.size(); ++i) {
    if (extents[i] < 0) return errors::negative_extent(operation_name, extents, i);
  }
  return {};
}

Result<std::size_t> normalize_axis(std::string_view operation_name, std::int64_t axis,
                                   std::size_t rank) {
  const Integer position = axis < 0 ? Integer(axis) + rank : Integer(axis);
  if (position < 0 || position >= rank)
    return errors::axis_out_of_range(operation_name, axis, rank);
  return static_cast<std::size_t>(position);
}

Result<Integer> normalize_index(std::string_view operation_name, std::int64_t index,
                                std::size_t axis, const Integer& extent) {
  Integer position = index < 0 ? index + extent : Integer(index);
  if (position < 0 || position >= extent) {
    return errors::index_out_of_range(operation_name, index, axis,
                                      static_cast<std::int64_t>(extent));
  }
  return position;
}

Result<Dims> normalize_permutation(std::string_view operation_name, const Dims& axes,
                                   std::size_t rank) {
  if (axes.size() != rank) return errors::wrong_length(operation_name, "axes", axes.size(), rank);
  if (rank > max_rank) return errors::too_many_axes(operation_name, rank);
  Dims positions;
  for (const std::int64_t axis : axes) {
    const auto position = normalize_axis(operation_name, axis, rank);
    if (!position) return position.error();
    const auto value = static_cast<std::int64_t>(*position);
    if (std::ranges::count(positions, value) > 0)
      return errors::repeated_axis(operation_name, *position);
    positions.push_back(value);
  }
  return positions;
}

Result<std::int64_t> get_required_bytes(std::string_view operation_name, const Layout& layout,
                                        std::int64_t item_size) {
  const Integer bytes = Integer(layout.required_size()) * item_size;
  if (bytes > int64_max)
    return errors::too_many_bytes(operation_name, layout.required_size(), item_size);
  return static_cast<std::int64_t>(bytes);
}

}  // namespace stridewise::reference
