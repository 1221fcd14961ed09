// Operations that select elements. The addresses of a result are a subset of its input's, so the
// only invariant that can fail is the element count, and only for unfold.

#include <algorithm>
#include <variant>

#include "layout/checks.hpp"
#include "layout/fields.hpp"

namespace stridewise {
namespace {

/// The indices `first`, `first + step`... that a range keeps. `first` is 0 if there are none.
struct SliceIndices {
  std::int64_t first;
  std::int64_t count;
  std::int64_t step;
};

/// Python's `slice.indices`, for a step other than 0.
[[gnu::always_inline]] inline SliceIndices resolve_range(const Range& range, std::int64_t extent) {
  const std::int64_t step = range.step.value_or(1);
  const std::int64_t low = step > 0 ? 0 : -1;
  const std::int64_t high = extent + low;
  const auto clamp_bound = [&](std::int64_t bound) {
    return bound < 0 ? std::max(bound + extent, low) : std::min(bound, high);
  };
  const std::int64_t start = range.start ? clamp_bound(*range.start) : (step > 0 ? low : high);
  const std::int64_t stop = range.stop ? clamp_bound(*range.stop) : (step > 0 ? high : low);
  const std::int64_t distance = step > 0 ? stop - start : start - stop;
  if (distance <= 0) return {0, 0, step};
  if (magnitude(step) == 1) return {start, distance, step};
  return {start, static_cast<std::int64_t>(magnitude(distance - 1) / magnitude(step)) + 1, step};
}

/// The number of index items of each type.
struct IndexItemCounts {
  std::size_t integer_count = 0;
  std::size_t range_count = 0;
  std::size_t new_axis_count = 0;
  std::size_t ellipsis_count = 0;
  bool has_zero_step = false;

  explicit IndexItemCounts(const IndexItems& items) {
    for (const IndexItem& item : items) {
      if (const auto* range = std::get_if<Range>(&item)) {
        ++range_count;
        has_zero_step |= range->step == 0;
      } else {
        integer_count += std::holds_alternative<std::int64_t>(item) ? 1 : 0;
        new_axis_count += std::holds_alternative<NewAxis>(item) ? 1 : 0;
        ellipsis_count += std::holds_alternative<Ellipsis>(item) ? 1 : 0;
      }
    }
  }
};

[[gnu::cold]] Error make_zero_step_error(const IndexItems& items, std::size_t ellipsis_axis_count) {
  std::size_t axis = 0;
  for (const IndexItem& item : items) {
    if (const auto* range = std::get_if<Range>(&item); range != nullptr && range->step == 0) break;
    if (std::holds_alternative<Ellipsis>(item)) {
      axis += ellipsis_axis_count;
    } else if (!std::holds_alternative<NewAxis>(item)) {
      ++axis;
    }
  }
  return errors::zero_step(op::Index::name, axis);
}

}  // namespace

Result<Layout> Layout::apply(const op::Slice& op) const {
  const std::size_t axis = normalize_index(op.axis, rank());
  if (axis >= rank()) return errors::axis_out_of_range(op.name, op.axis, rank());
  if (op.range.step == 0) return errors::zero_step(op.name, axis);
  const SliceIndices indices = resolve_range(op.range, extents()[axis]);
  return build_layout(
      [&](LayoutFields out) {
        out.advance_offset(indices.first, strides_[axis]);
        out.extents[axis] = indices.count;
        out.strides[axis] = product_or_zero(strides_[axis], indices.step);
      },
      *this);
}

Result<Layout> Layout::apply(const op::Select& op) const {
  const std::size_t axis = normalize_index(op.axis, rank());
  if (axis >= rank()) return errors::axis_out_of_range(op.name, op.axis, rank());
  const std::int64_t extent = extents()[axis];
  const std::size_t normalized = normalize_index(op.index, extent);
  if (std::cmp_greater_equal(normalized, extent)) {
    return errors::index_out_of_range(op.name, op.index, axis, extent);
  }
  return build_layout(
      [&](LayoutFields out) {
        out.advance_offset(static_cast<std::int64_t>(normalized), strides_[axis]);
        out.erase_axis(axis);
      },
      *this);
}

Result<Layout> Layout::apply(const op::Index& op) const {
  const IndexItemCounts counts(op.items);
  const std::size_t indexed_axis_count = counts.integer_count + counts.range_count;
  if (indexed_axis_count > rank())
    return errors::wrong_length(op.name, "indices", indexed_axis_count, rank());
  const std::size_t new_rank = rank() - counts.integer_count + counts.new_axis_count;
  if (new_rank > max_rank) return errors::too_many_axes(op.name, new_rank);
  if (counts.ellipsis_count > 1) return errors::multiple_ellipses();
  if (counts.has_zero_step) return make_zero_step_error(op.items, rank() - indexed_axis_count);

  return build_layout([&](LayoutFields out, Result<Layout>& result) {
    Int128 offset = offset_;
    std::size_t axis = 0;
    auto push_axis = out.make_axis_writer(new_rank);
    const auto copy_axes_until = [&](std::size_t end) {
      for (; axis < end; ++axis) push_axis(extents()[axis], strides_[axis]);
    };
    for (const IndexItem& item : op.items) {
      if (const auto* range = std::get_if<Range>(&item)) {
        const SliceIndices indices = resolve_range(*range, extents()[axis]);
        offset += Int128{indices.first} * strides_[axis];
        push_axis(indices.count, product_or_zero(strides_[axis++], indices.step));
      } else if (const auto* integer = std::get_if<std::int64_t>(&item)) {
        const std::int64_t extent = extents()[axis];
        const std::size_t normalized = normalize_index(*integer, extent);
        if (std::cmp_greater_equal(normalized, extent)) {
          return set_error(result, errors::index_out_of_range(op.name, *integer, axis, extent));
        }
        offset += Int128{static_cast<std::int64_t>(normalized)} * strides_[axis++];
      } else if (std::holds_alternative<NewAxis>(item)) {
        push_axis(1, 0);
      } else {
        copy_axes_until(axis + rank() - indexed_axis_count);
      }
    }
    copy_axes_until(rank());
    out.offset = narrow_or_zero(offset);
  });
}

Result<Layout> Layout::apply(const op::Diagonal& op) const {
  if (rank() < 2) return errors::too_few_axes(op.name, rank(), 2);
  const std::size_t rows = normalize_index(op.axis0, rank());
  const std::size_t columns = normalize_index(op.axis1, rank());
  if (rows >= rank()) return errors::axis_out_of_range(op.name, op.axis0, rank());
  if (columns >= rank()) return errors::axis_out_of_range(op.name, op.axis1, rank());
  if (rows == columns) return errors::repeated_axis(op.name, rows);

  const std::int64_t length = std::min(extents()[rows] + std::min<std::int64_t>(op.offset, 0),
                                       extents()[columns] - std::max<std::int64_t>(op.offset, 0));
  return build_layout([&](LayoutFields out) {
    auto push_axis = out.make_axis_writer(rank() - 1);
    for (std::size_t axis = 0; axis < rank(); ++axis) {
      if (axis != rows && axis != columns) push_axis(extents()[axis], strides_[axis]);
    }
    push_axis(std::max<std::int64_t>(length, 0),
              narrow_or_zero(Int128{strides_[rows]} + strides_[columns]));
    out.offset = offset_;
    if (length > 0)
      out.advance_offset(std::abs(op.offset), strides_[op.offset < 0 ? rows : columns]);
  });
}

Result<Layout> Layout::apply(const op::Unfold& op) const {
  if (rank() == max_rank) return errors::too_many_axes(op.name, rank() + 1);
  const std::size_t axis = normalize_index(op.axis, rank());
  if (axis >= rank()) return errors::axis_out_of_range(op.name, op.axis, rank());
  const std::int64_t extent = extents()[axis];
  if (op.size < 0 || op.size > extent) return errors::bad_window(axis, extent, op.size);
  if (op.step < 1) return errors::below_minimum(op.name, "step", op.step, 1);
  const std::int64_t last_window = (extent - op.size) / op.step;
  if (last_window == int64_max) return errors::extent_too_large(op.name, axis);

  return build_layout(
      [&](LayoutFields out, Result<Layout>& result) {
        out.extents[axis] = last_window + 1;
        out.strides[axis] = product_or_zero(strides_[axis], op.step);
        out.push_axis(op.size, strides_[axis]);
        if (!is_valid_shape(out.extents)) set_error(result, make_shape_error(op.name, out.extents));
      },
      *this);
}

}  // namespace stridewise
