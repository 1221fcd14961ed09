// Operations that reorder, add, drop or stretch whole axes.

#include "reference/exact.hpp"

namespace stridewise::reference {

Result<Layout> Layout::apply(const op::Permute& op) const {
  const auto axes = normalize_permutation(op.name, op.axes, rank());
  if (!axes) return axes.error();
  ExactLayout result;
  result.offset = offset_;
  for (const std::int64_t axis : *axes) result.axes.push_back({extents()[axis], strides_[axis]});
  return result.to_layout(op.name);
}

Result<Dims> inverse_permutation(const Dims& axes) {
  const auto positions = normalize_permutation("inverse_permutation", axes, axes.size());
  if (!positions) return positions.error();
  Dims inverse(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    inverse[(*positions)[i]] = static_cast<std::int64_t>(i);
  }
  return inverse;
}

Result<Layout> Layout::apply(const op::Transpose& op) const {
  const auto axis0 = normalize_axis(op.name, op.axis0, rank());
  if (!axis0) return axis0.error();
  const auto axis1 = normalize_axis(op.name, op.axis1, rank());
  if (!axis1) return axis1.error();
  ExactLayout result(*this);
  std::swap(result.axes[*axis0], result.axes[*axis1]);
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::MoveAxis& op) const {
  const auto source = normalize_axis(op.name, op.source, rank());
  if (!source) return source.error();
  const auto destination = normalize_axis(op.name, op.destination, rank());
  if (!destination) return destination.error();
  ExactLayout result(*this);
  result.insert(*destination, result.remove(*source));
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::Squeeze& op) const {
  ExactLayout result(*this);
  if (op.axis) {
    const auto axis = normalize_axis(op.name, *op.axis, rank());
    if (!axis) return axis.error();
    if (extents()[*axis] != 1) return errors::not_a_unit_axis(*axis, extents()[*axis]);
    result.remove(*axis);
  } else {
    for (std::size_t i = rank(); i-- > 0;) {
      if (extents()[i] == 1) result.remove(i);
    }
  }
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::Unsqueeze& op) const {
  if (rank() == max_rank) return errors::too_many_axes(op.name, rank() + 1);
  const auto axis = normalize_axis(op.name, op.axis, rank() + 1);
  if (!axis) return axis.error();
  ExactLayout result(*this);
  result.insert(*axis, {.extent = 1, .stride = 0});
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::BroadcastTo& op) const {
  if (op.shape.size() < rank()) return errors::broadcast_to_lower_rank(extents(), op.shape);
  if (auto valid = check_extents(op.name, op.shape); !valid) return valid.error();
  ExactLayout result(op.shape, Dims(op.shape.size()), offset_);
  const std::size_t added = op.shape.size() - rank();
  for (std::size_t i = 0; i < rank(); ++i) {
    if (extents()[i] == op.shape[added + i]) {
      result.axes[added + i].stride = strides_[i];
    } else if (extents()[i] != 1) {
      return errors::cannot_broadcast_to(extents(), op.shape, i);
    }
  }
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::BroadcastWith& op) const {
  if (auto valid = check_extents(op.name, op.shape); !valid) return valid.error();
  const auto common = broadcast_extents(extents(), op.shape);
  if (!common) return common.error();
  if (auto shape = ExactLayout::make_shape(op.name, *common); !shape) return shape.error();
  return *this | broadcast_to(*common);
}

Result<std::vector<Layout>> broadcast(std::span<const Layout> layouts) {
  std::vector<Shape> shapes;
  for (const Layout& layout : layouts) shapes.push_back(layout.shape());
  const auto common = broadcast(shapes);
  if (!common) return common.error();
  std::vector<Layout> results;
  for (const Layout& layout : layouts)
    results.push_back(*(layout | broadcast_to(common->extents())));
  return results;
}

}  // namespace stridewise::reference
