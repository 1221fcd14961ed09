// Broadcasting of shapes and layouts.

#include <array>

#include "layout/checks.hpp"
#include "layout/fields.hpp"

namespace stridewise {
namespace {

/// The last axis on which two shapes cannot broadcast, counted from the end from 1; 0 if there is
/// none.
std::size_t find_mismatched_axis(const Dims& a, const Dims& b) {
  for (std::size_t position = 1; position <= std::min(a.size(), b.size()); ++position) {
    const std::int64_t x = a[a.size() - position];
    const std::int64_t y = b[b.size() - position];
    if (x != y && x != 1 && y != 1) return position;
  }
  return 0;
}

/// Sets `longer` to the common shape of the two, which must be broadcastable.
void broadcast_extents(Dims& longer, const Dims& shorter) {
  std::int64_t* aligned = longer.end() - shorter.size();
  for (const std::int64_t extent : shorter) {
    if (extent != 1) *aligned = extent;
    ++aligned;
  }
}

template <class Items>
Result<Shape> compute_common_shape(const Items& items) {
  Shape shape;
  Dims& common = LayoutFields::get_extents(shape);
  for (const auto& item : items) {
    const Dims& extents = item.extents();
    if (const std::size_t position = find_mismatched_axis(common, extents)) {
      return errors::no_common_shape(common, extents, position);
    }
    while (common.size() < extents.size()) common.insert_at(0, 1);
    broadcast_extents(common, extents);
  }
  if (!is_valid_shape(common)) return make_shape_error("broadcast", common);
  return shape;
}

/// Completes `out`, whose extents are a shape that `layout` broadcasts to.
[[gnu::always_inline]] inline void set_broadcast_strides(const Layout& layout, LayoutFields out) {
  const std::size_t added = out.extents.size() - layout.rank();
  for (std::size_t axis = 0; axis < added; ++axis) out.strides.push_back(0);
  out.strides.resize_for_overwrite(out.extents.size());
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    const bool is_unchanged = layout.extents()[axis] == out.extents[added + axis];
    out.strides[added + axis] = is_unchanged ? layout.strides()[axis] : 0;
  }
  out.offset = layout.offset();
}

}  // namespace

Result<Shape> broadcast(std::span<const Shape> shapes) { return compute_common_shape(shapes); }

Result<Shape> broadcast(const Shape& a, const Shape& b) {
  return compute_common_shape(std::array{a, b});
}

Result<std::vector<Layout>> broadcast(std::span<const Layout> layouts) {
  const Result<Shape> common = compute_common_shape(layouts);
  if (!common) return common.error();
  std::vector<Layout> results(layouts.size());
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    const LayoutFields out(results[i]);
    out.extents = common->extents();
    set_broadcast_strides(layouts[i], out);
  }
  return results;
}

Result<Layout> Layout::apply(const op::BroadcastTo& op) const {
  if (op.shape.size() < rank()) return errors::broadcast_to_lower_rank(extents(), op.shape);
  const ExtentScan scan(op.shape);
  if (op.shape.size() > max_rank || scan.negative_count > 0)
    return make_shape_error(op.name, op.shape);
  const std::int64_t* target = op.shape.end() - rank();
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    if (extents()[axis] != target[axis] && extents()[axis] != 1) {
      return errors::cannot_broadcast_to(extents(), op.shape, axis);
    }
  }
  if (scan.overflows) return make_shape_error(op.name, op.shape);
  return build_layout([&](LayoutFields out) {
    out.extents = op.shape;
    set_broadcast_strides(*this, out);
  });
}

Result<Layout> Layout::apply(const op::BroadcastWith& op) const {
  if (has_bad_rank_or_extent(op.shape)) return make_shape_error(op.name, op.shape);
  if (const std::size_t position = find_mismatched_axis(extents(), op.shape)) {
    return errors::no_common_shape(extents(), op.shape, position);
  }
  return build_layout([&](LayoutFields out, Result<Layout>& result) {
    const bool has_higher_rank = rank() > op.shape.size();
    out.extents = has_higher_rank ? extents() : op.shape;
    broadcast_extents(out.extents, has_higher_rank ? op.shape : extents());
    if (!is_valid_shape(out.extents))
      return set_error(result, make_shape_error(op.name, out.extents));
    set_broadcast_strides(*this, out);
  });
}

}  // namespace stridewise
