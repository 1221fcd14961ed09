// Operations that reorder, add or drop axes, and keep every element.

#include "layout/checks.hpp"
#include "layout/fields.hpp"

namespace stridewise {

Result<Layout> Layout::apply(const op::Permute& op) const {
  const std::size_t axes = rank();
  if (!is_permutation_of(op.axes, axes)) return make_permutation_error(op.name, op.axes, axes);
  return build_layout(
      [&](LayoutFields out) {
        for (std::size_t position = 0; position < axes; ++position) {
          const std::size_t axis = normalize_index(op.axes[position], axes);
          out.extents[position] = extents()[axis];
          out.strides[position] = strides_[axis];
        }
      },
      *this);
}

Result<Dims> inverse_permutation(const Dims& axes) {
  const std::size_t rank = axes.size();
  if (!is_permutation_of(axes, rank))
    return make_permutation_error("inverse_permutation", axes, rank);
  Dims inverse(rank);
  for (std::size_t position = 0; position < rank; ++position) {
    inverse[normalize_index(axes[position], rank)] = static_cast<std::int64_t>(position);
  }
  return inverse;
}

Result<Layout> Layout::apply(const op::Transpose& op) const {
  const std::size_t a = normalize_index(op.axis0, rank());
  const std::size_t b = normalize_index(op.axis1, rank());
  if (a >= rank()) return errors::axis_out_of_range(op.name, op.axis0, rank());
  if (b >= rank()) return errors::axis_out_of_range(op.name, op.axis1, rank());
  return build_layout([&](LayoutFields out) { out.swap_axes(a, b); }, *this);
}

Result<Layout> Layout::apply(const op::MoveAxis& op) const {
  const std::size_t from = normalize_index(op.source, rank());
  const std::size_t to = normalize_index(op.destination, rank());
  if (from >= rank()) return errors::axis_out_of_range(op.name, op.source, rank());
  if (to >= rank()) return errors::axis_out_of_range(op.name, op.destination, rank());
  return build_layout(
      [&](LayoutFields out) {
        for (std::size_t axis = from; axis < to; ++axis) out.swap_axes(axis, axis + 1);
        for (std::size_t axis = from; axis > to; --axis) out.swap_axes(axis, axis - 1);
      },
      *this);
}

Result<Layout> Layout::apply(const op::Flip& op) const {
  const std::size_t axis = normalize_index(op.axis, rank());
  if (axis >= rank()) return errors::axis_out_of_range(op.name, op.axis, rank());
  return build_layout(
      [&](LayoutFields out) {
        if (extents()[axis] > 0) out.advance_offset(extents()[axis] - 1, strides_[axis]);
        out.strides[axis] = product_or_zero(strides_[axis], -1);
      },
      *this);
}

Result<Layout> Layout::apply(const op::Squeeze& op) const {
  if (!op.axis) {
    return build_layout([&](LayoutFields out) {
      for (std::size_t axis = 0; axis < rank(); ++axis) {
        if (extents()[axis] != 1) out.push_axis(extents()[axis], strides_[axis]);
      }
      out.offset = offset_;
    });
  }
  const std::size_t axis = normalize_index(*op.axis, rank());
  if (axis >= rank()) return errors::axis_out_of_range(op.name, *op.axis, rank());
  if (extents()[axis] != 1) return errors::not_a_unit_axis(axis, extents()[axis]);
  return build_layout([&](LayoutFields out) { out.erase_axis(axis); }, *this);
}

Result<Layout> Layout::apply(const op::Unsqueeze& op) const {
  if (rank() == max_rank) return errors::too_many_axes(op.name, rank() + 1);
  const std::size_t axis = normalize_index(op.axis, rank() + 1);
  if (axis > rank()) return errors::axis_out_of_range(op.name, op.axis, rank() + 1);
  return build_layout([&](LayoutFields out) { out.insert_axis(axis, 1, 0); }, *this);
}

}  // namespace stridewise
