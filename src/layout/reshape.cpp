// Operations that give the same memory another shape.

#include <algorithm>
#include <bit>

#include "layout/checks.hpp"
#include "layout/fields.hpp"

namespace stridewise {
namespace {

/// Returns the extent that replaces the -1 in `requested` to give `count` elements, 0 if there is
/// no -1, or -1 if `requested` cannot have `count` elements.
[[gnu::always_inline]] inline std::int64_t infer_extent(const Dims& requested, std::int64_t count) {
  const ExtentScan scan(requested);
  if (scan.negative_count == 0) {
    const bool matches = scan.has_zero ? count == 0 : !scan.overflows && scan.product == count;
    return matches ? 0 : -1;
  }
  if (scan.negative_count > 1 || scan.has_zero) return -1;
  if (*std::min_element(requested.begin(), requested.end()) < -1) return -1;
  if (count == 0) return 0;
  return !scan.overflows && count % scan.product == 0 ? count / scan.product : -1;
}

[[gnu::cold]] Error make_reshape_error(std::string_view operation_name, const Dims& requested,
                                       std::int64_t count) {
  for (std::size_t axis = 0; axis < requested.size(); ++axis) {
    if (requested[axis] < -1) return errors::negative_extent(operation_name, requested, axis);
  }
  const ExtentScan scan(requested);
  if (scan.negative_count > (scan.has_zero ? 0U : 1U))
    return errors::ambiguous_inferred_extent(operation_name, requested);
  return errors::wrong_element_count(operation_name, count, requested);
}

/// Finds the strides that give a non-empty `layout` the shape `extents` with the same address
/// order. From the last axis on, new axes consume a run of evenly spaced addresses. An axis that
/// exceeds the run needs the next old axis to be mergeable with it.
[[gnu::always_inline]] inline bool find_view_strides(const Layout& layout, const Dims& extents,
                                                     Dims& strides) {
  const std::int64_t* old_extent = layout.extents().end();
  const std::int64_t* old_stride = layout.strides().end();
  const auto next_old_axis = [&] {
    do {
      --old_extent;
      --old_stride;
    } while (*old_extent == 1);
  };
  std::int64_t run_length = 1;
  std::int64_t run_stride = 1;
  std::int64_t used = 1;
  std::int64_t stride = 1;
  strides.resize_for_overwrite(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    const std::int64_t extent = extents[axis];
    if (extent > 1 && used == run_length) {
      next_old_axis();
      run_length = *old_extent;
      stride = run_stride = *old_stride;
      used = 1;
    }
    strides[axis] = stride;
    stride = product_or_zero(stride, extent);
    for (used *= extent; used > run_length; run_length *= *old_extent) {
      next_old_axis();
      if (!can_merge_axes(*old_stride, run_length, run_stride)) return false;
    }
  }
  return true;
}

/// The view whose extents `write_extents` gives; they have as many elements as `layout`.
template <class WriteExtents>
[[gnu::always_inline]] inline Result<Layout> make_view(std::string_view operation_name,
                                                       const Layout& layout, bool empty,
                                                       WriteExtents write_extents) {
  return build_layout([&](LayoutFields out, Result<Layout>& result) {
    write_extents(out.extents);
    out.offset = layout.offset();
    if (empty) [[unlikely]] {
      if (!is_valid_shape(out.extents))
        return set_error(result, make_shape_error(operation_name, out.extents));
      set_row_major_strides(out.extents, out.strides);
    } else if (!find_view_strides(layout, out.extents, out.strides)) {
      set_error(result, errors::view_needs_copy(operation_name, layout.extents(), layout.strides(),
                                                layout.offset(), out.extents));
    }
  });
}

/// Coalesces `layouts`, which have the same shape, into `merged`, which must hold scalars on entry.
[[gnu::always_inline]] inline void merge_axes(std::span<const Layout> layouts,
                                              std::span<Layout> merged) {
  const Dims& extents = layouts[0].extents();
  const bool empty = layouts[0].is_empty();
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    LayoutFields(merged[i]).offset = layouts[i].offset();
    if (empty) LayoutFields(merged[i]).push_axis(0, 1);
  }
  for (std::size_t axis = 0; !empty && axis < extents.size(); ++axis) {
    const std::int64_t extent = extents[axis];
    if (extent == 1) continue;
    bool can_merge = !merged[0].is_scalar();
    for (std::size_t i = 0; can_merge && i < layouts.size(); ++i) {
      can_merge = can_merge_axes(merged[i].strides().back(), extent, layouts[i].strides()[axis]);
    }
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      const LayoutFields out(merged[i]);
      if (can_merge) {
        out.extents.back() *= extent;
        out.strides.back() = layouts[i].strides()[axis];
      } else {
        out.push_axis(extent, layouts[i].strides()[axis]);
      }
    }
  }
}

/// A count of items of one size, as items of another.
struct Rescaled {
  Int128 count;
  bool exact;
};

[[gnu::always_inline]] inline Rescaled rescale(std::int64_t count, const op::Reinterpret& op) {
  const Int128 bytes = Int128{count} * op.from_size;
  const auto size = static_cast<std::uint64_t>(op.to_size);
  // Nearly every item size is a power of two, and a 128-bit division is a library call.
  if (std::has_single_bit(size) && (static_cast<std::uint64_t>(bytes) & (size - 1)) == 0) {
    return {bytes >> std::countr_zero(size), true};
  }
  const Int128 quotient = bytes / op.to_size;
  return {quotient, quotient * op.to_size == bytes};
}

}  // namespace

Result<Layout> Layout::apply(const op::View& op) const {
  if (op.shape.size() > max_rank) return errors::too_many_axes(op.name, op.shape.size());
  const std::int64_t count = element_count();
  const std::int64_t inferred = infer_extent(op.shape, count);
  if (inferred < 0) return make_reshape_error(op.name, op.shape, count);
  return make_view(op.name, *this, count == 0, [&](Dims& target) {
    target = op.shape;
    if (inferred == 0 && count != 0) return;  // There is no -1.
    for (std::int64_t& extent : target) {
      if (extent < 0) extent = inferred;
    }
  });
}

Result<Layout> Layout::apply(const op::Flatten& op) const {
  const std::size_t axes = std::max<std::size_t>(rank(), 1);
  const std::size_t first = normalize_index(op.first_axis, axes);
  const std::size_t last = normalize_index(op.last_axis, axes);
  if (first >= axes) return errors::axis_out_of_range(op.name, op.first_axis, axes);
  if (last >= axes) return errors::axis_out_of_range(op.name, op.last_axis, axes);
  if (first > last) return errors::axes_out_of_order(op.name, first, last);
  return build_layout([&](LayoutFields out, Result<Layout>& result) {
    auto push_axis = out.make_axis_writer(axes - (last - first));
    out.offset = offset_;
    std::size_t axis = 0;
    for (; axis < first; ++axis) push_axis(extents()[axis], strides_[axis]);
    std::int64_t count = 1;
    std::int64_t stride = 1;
    bool evenly_spaced = true;
    for (; axis <= last && axis < rank(); ++axis) {
      const std::int64_t extent = extents()[axis];
      if (extent == 1) continue;
      evenly_spaced &= count == 1 || can_merge_axes(stride, extent, strides_[axis]);
      count *= extent;
      stride = strides_[axis];
    }
    push_axis(count, stride);
    for (; axis < rank(); ++axis) push_axis(extents()[axis], strides_[axis]);
    if (!evenly_spaced && !is_empty()) {
      set_error(result,
                errors::view_needs_copy(op.name, extents(), strides_, offset_, out.extents));
    }
  });
}

Result<Layout> Layout::apply(const op::Unflatten& op) const {
  if (op.shape.size() > max_rank) return errors::too_many_axes(op.name, op.shape.size());
  if (rank() + op.shape.size() > max_rank + 1) {
    return errors::too_many_axes(op.name, rank() + op.shape.size() - 1);
  }
  const std::size_t split = normalize_index(op.axis, rank());
  if (split >= rank()) return errors::axis_out_of_range(op.name, op.axis, rank());
  const std::int64_t inferred = infer_extent(op.shape, extents()[split]);
  if (inferred < 0) return make_reshape_error(op.name, op.shape, extents()[split]);
  return make_view(op.name, *this, is_empty(), [&](Dims& target) {
    for (std::size_t axis = 0; axis < split; ++axis) target.push_back(extents()[axis]);
    for (const std::int64_t extent : op.shape) target.push_back(extent < 0 ? inferred : extent);
    for (std::size_t axis = split + 1; axis < rank(); ++axis) target.push_back(extents()[axis]);
  });
}

Result<Layout> Layout::apply(const op::Reinterpret& op) const {
  if (op.from_size != op.to_size && is_scalar()) return errors::too_few_axes(op.name, 0, 1);
  if (const std::int64_t size = std::min(op.from_size, op.to_size); size < 1) {
    return errors::below_minimum(op.name, size == op.from_size ? "from_size" : "to_size", size, 1);
  }
  if (op.from_size == op.to_size) return *this;
  const std::size_t last = rank() - 1;
  const Rescaled row = rescale(extents()[last], op);
  if (!row.exact) return errors::partial_item(extents()[last], op.from_size, op.to_size);
  if (!fits_int64(row.count)) return errors::extent_too_large(op.name, last);

  return build_layout(
      [&](LayoutFields out, Result<Layout>& result) {
        out.extents[last] = static_cast<std::int64_t>(row.count);
        out.strides[last] = 1;
        const ExtentScan scan(out.extents);
        if (!scan.is_valid()) return set_error(result, make_shape_error(op.name, out.extents));

        const Rescaled offset = rescale(offset_, op);
        out.offset = narrow_or_zero(offset.count);
        bool exact = offset.exact && (extents()[last] == 1 || strides_[last] == 1);
        for (std::size_t axis = 0; axis < last; ++axis) {
          const Rescaled stride = rescale(strides_[axis], op);
          out.strides[axis] = narrow_or_zero(stride.count);
          exact &= stride.exact || extents()[axis] == 1;
        }
        if (scan.has_zero) return;
        if (!exact) {
          set_error(result,
                    errors::view_needs_copy(op.name, extents(), strides_, offset_, out.extents));
        } else if (op.to_size < op.from_size && rescale(required_size(), op).count > int64_max) {
          set_error(result, errors::address_too_high(op.name, out.extents));
        }
      },
      *this);
}

Result<Layout> Layout::apply(const op::Coalesce& /*op*/) const {
  Result<Layout> result(std::in_place);
  merge_axes({this, 1}, {&*result, 1});
  return result;
}

Result<std::vector<Layout>> coalesce(std::span<const Layout> layouts) {
  for (const Layout& layout : layouts) {
    if (layout.shape() != layouts[0].shape()) {
      return errors::different_shapes(op::Coalesce::name, layouts[0].extents(), layout.extents());
    }
  }
  std::vector<Layout> merged(layouts.size());
  if (!layouts.empty()) merge_axes(layouts, merged);
  return merged;
}

}  // namespace stridewise
