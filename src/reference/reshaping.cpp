// Operations that keep the order of the elements and change the shape.

#include <algorithm>

#include "reference/exact.hpp"

namespace stridewise::reference {
namespace {

/// `requested` with its -1 filled in, if it then has `count` elements.
Result<Dims> infer_extents(std::string_view operation_name, const Dims& requested,
                           std::int64_t count) {
  if (requested.size() > max_rank) return errors::too_many_axes(operation_name, requested.size());
  for (std::size_t i = 0; i < requested.size(); ++i) {
    if (requested[i] < -1) return errors::negative_extent(operation_name, requested, i);
  }
  const auto unknowns = std::ranges::count(requested, -1);
  const Integer known = abs(compute_product(requested));
  if (unknowns > 1 || (unknowns == 1 && known == 0))
    return errors::ambiguous_inferred_extent(operation_name, requested);

  Dims extents = requested;
  if (unknowns == 1) *std::ranges::find(extents, -1) = static_cast<std::int64_t>(count / known);
  if (compute_product(extents) != count)
    return errors::wrong_element_count(operation_name, count, requested);
  return extents;
}

/// The address of the element at `position` in row-major order.
Integer get_address(const ExactLayout& layout, Integer position) {
  Integer address = layout.offset;
  for (std::size_t i = layout.axes.size(); i-- > 0;) {
    address += position % layout.axes[i].extent * layout.axes[i].stride;
    position /= layout.axes[i].extent;
  }
  return address;
}

/// Drops the unit axes, and merges each axis into the one before it where, in every layout, one
/// step on the outer axis is a whole pass over the inner. For one layout the result is a normal
/// form: its last axis is the longest evenly spaced run at the start of the address list, and so on
/// outwards. So two layouts have one address list exactly when they have one normal form.
void merge_axes(std::span<ExactLayout> layouts) {
  for (std::size_t i = layouts[0].axes.size(); i-- > 0;) {
    if (layouts[0].axes[i].extent != 1) continue;
    for (ExactLayout& layout : layouts) layout.remove(i);
  }
  for (std::size_t inner = layouts[0].axes.size(); inner-- > 1;) {
    const auto can_merge = [&](const ExactLayout& layout) {
      return layout.axes[inner - 1].stride == layout.axes[inner].extent * layout.axes[inner].stride;
    };
    if (!std::ranges::all_of(layouts, can_merge)) continue;
    for (ExactLayout& layout : layouts) {
      const Integer outer_extent = layout.remove(inner - 1).extent;
      layout.axes[inner - 1].extent *= outer_extent;
    }
  }
}

bool have_same_addresses(ExactLayout a, ExactLayout b) {
  merge_axes({&a, 1});
  merge_axes({&b, 1});
  return std::ranges::equal(a.axes, b.axes, [](const Axis& x, const Axis& y) {
    return x.extent == y.extent && x.stride == y.stride;
  });
}

/// `layout` with the same address list under `extents`, which have as many elements.
Result<Layout> reshape_layout(std::string_view operation_name, const Layout& layout,
                              const Dims& extents) {
  if (layout.is_empty()) {
    if (auto shape = ExactLayout::make_shape(operation_name, extents); !shape) return shape.error();
    return Layout::strided(extents, Layout::row_major(extents)->strides(), layout.offset());
  }

  // One step on an axis skips all elements of the later axes, which determines its stride.
  const ExactLayout old(layout);
  ExactLayout result(extents, Dims(extents.size()), layout.offset());
  Integer elements_per_step = 1;
  Integer unit_stride = 1;
  for (std::size_t i = extents.size(); i-- > 0;) {
    Axis& axis = result.axes[i];
    axis.stride = axis.extent == 1 ? unit_stride : get_address(old, elements_per_step) - old.offset;
    elements_per_step *= axis.extent;
    unit_stride = axis.stride * axis.extent;
  }
  if (!have_same_addresses(old, result)) {
    return errors::view_needs_copy(operation_name, layout.extents(), layout.strides(),
                                   layout.offset(), extents);
  }
  return result.to_layout(operation_name);
}

/// `extents` with those from `first` to `last` replaced.
Dims splice_extents(const Dims& extents, std::size_t first, std::size_t last,
                    const Dims& replacement) {
  Dims result(extents.begin(), extents.begin() + first);
  for (const std::int64_t extent : replacement) result.push_back(extent);
  for (std::size_t i = last + 1; i < extents.size(); ++i) result.push_back(extents[i]);
  return result;
}

}  // namespace

Result<Layout> Layout::apply(const op::View& op) const {
  const auto extents = infer_extents(op.name, op.shape, element_count());
  if (!extents) return extents.error();
  return reshape_layout(op.name, *this, *extents);
}

Result<Layout> Layout::apply(const op::Flatten& op) const {
  const Dims old = is_scalar() ? Dims{1} : extents();
  const auto first = normalize_axis(op.name, op.first_axis, old.size());
  if (!first) return first.error();
  const auto last = normalize_axis(op.name, op.last_axis, old.size());
  if (!last) return last.error();
  if (*first > *last) return errors::axes_out_of_order(op.name, *first, *last);
  const Integer merged = compute_product(Dims(old.begin() + *first, old.begin() + *last + 1));
  return reshape_layout(op.name, *this,
                        splice_extents(old, *first, *last, {static_cast<std::int64_t>(merged)}));
}

Result<Layout> Layout::apply(const op::Unflatten& op) const {
  if (op.shape.size() > max_rank) return errors::too_many_axes(op.name, op.shape.size());
  if (rank() + op.shape.size() > max_rank + 1) {
    return errors::too_many_axes(op.name, rank() + op.shape.size() - 1);
  }
  const auto axis = normalize_axis(op.name, op.axis, rank());
  if (!axis) return axis.error();
  const auto parts = infer_extents(op.name, op.shape, extents()[*axis]);
  if (!parts) return parts.error();
  return reshape_layout(op.name, *this, splice_extents(extents(), *axis, *axis, *parts));
}

Result<Layout> Layout::apply(const op::Reinterpret& op) const {
  const bool resizes = op.from_size != op.to_size;
  if (resizes && is_scalar()) return errors::too_few_axes(op.name, 0, 1);
  if (const std::int64_t size = std::min(op.from_size, op.to_size); size < 1) {
    return errors::below_minimum(op.name, size == op.from_size ? "from_size" : "to_size", size, 1);
  }
  if (!resizes) return *this;

  // A count of old items is a count of new ones, if its bytes divide.
  const auto divides = [&](const Integer& n) { return n * op.from_size % op.to_size == 0; };
  const auto converted = [&](const Integer& n) { return n * op.from_size / op.to_size; };

  ExactLayout result(*this);
  const Axis last = result.remove(rank() - 1);
  if (!divides(last.extent)) {
    return errors::partial_item(extents().back(), op.from_size, op.to_size);
  }
  bool expressible = (last.extent == 1 || last.stride == 1) && divides(result.offset);
  for (Axis& axis : result.axes) {
    expressible = expressible && (axis.extent == 1 || divides(axis.stride));
    axis.stride = divides(axis.stride) ? converted(axis.stride) : 0;
  }
  result.axes.push_back({converted(last.extent), 1});
  result.offset = converted(result.offset);
  if (expressible || is_empty()) return result.to_layout(op.name);

  // There are no addresses to check, but a shape that is too large still comes first.
  for (Axis& axis : result.axes) axis.stride = 0;
  result.offset = 0;
  auto shape_only = result.to_layout(op.name);
  if (!shape_only) return shape_only;
  return errors::view_needs_copy(op.name, extents(), strides_, offset_, shape_only->extents());
}

Result<Layout> Layout::apply(const op::Coalesce& /*op*/) const {
  return coalesce(std::span(this, 1))->front();
}

Result<std::vector<Layout>> coalesce(std::span<const Layout> layouts) {
  constexpr std::string_view operation_name = op::Coalesce::name;
  std::vector<ExactLayout> merged;
  for (const Layout& layout : layouts) {
    if (layout.shape() != layouts[0].shape()) {
      return errors::different_shapes(operation_name, layouts[0].extents(), layout.extents());
    }
    merged.emplace_back(layout.is_empty() ? *(layout | view({0})) : layout);
  }
  if (!merged.empty()) merge_axes(merged);
  std::vector<Layout> results;
  results.reserve(merged.size());
  for (const ExactLayout& layout : merged) results.push_back(*layout.to_layout(operation_name));
  return results;
}

}  // namespace stridewise::reference
