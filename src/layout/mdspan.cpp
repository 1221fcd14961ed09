// The checks behind the conversions of stridewise/mdspan.hpp.

#include "stridewise/mdspan.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "core/errors.hpp"
#include "layout/arithmetic.hpp"
#include "layout/checks.hpp"

namespace stridewise::detail {
namespace {

/// `layout_stride` needs an order of the axes in which each stride is at least the previous stride
/// times its extent.
bool is_allowed_by_layout_stride(const Layout& layout) {
  Int128 min_stride = 1;
  for (const std::int64_t axis : layout.memory_order() | std::views::reverse) {
    if (layout.extents()[axis] == 1) continue;
    if (layout.strides()[axis] < min_stride) return false;
    min_stride = Int128{layout.strides()[axis]} * layout.extents()[axis];
  }
  return true;
}

}  // namespace

Result<Dims> get_mdspan_strides(const Layout& layout, std::span<const std::size_t> static_extents,
                                std::uint64_t max_index) {
  if (static_extents.size() != layout.rank()) {
    return errors::wrong_length("to_mdspan", "extents", static_extents.size(), layout.rank());
  }
  for (const auto [axis, expected] : std::views::enumerate(static_extents)) {
    if (expected == std::dynamic_extent || std::cmp_equal(expected, layout.extents()[axis]))
      continue;
    return Error{ErrorCode::shape_mismatch,
                 std::format("to_mdspan: axis {} of {} does not have the static extent {}", axis,
                             layout.shape(), expected)};
  }

  // Strides that do not affect any address may hold any value, so they get allowed ones.
  Dims strides = layout.strides();
  if (layout.is_empty()) set_row_major_strides(layout.extents(), strides);
  std::int64_t max_value =
      layout.is_empty() ? 0 : layout.required_size() - *layout.lowest_address();
  for (const auto [extent, stride] : std::views::zip(layout.extents(), strides)) {
    if (extent == 1) stride = 1;
    max_value = std::max({max_value, extent, stride});
  }
  if (std::cmp_greater(max_value, max_index)) {
    return Error{
        ErrorCode::overflow,
        std::format("to_mdspan: {} needs an index type that holds {}, but its maximum is {}",
                    layout, max_value, max_index)};
  }
  if (!layout.is_empty() && !is_allowed_by_layout_stride(layout)) {
    return Error{
        ErrorCode::needs_copy,
        std::format("to_mdspan: std::layout_stride forbids the strides of {}: each must be "
                    "positive, and at least the next smaller stride times that axis's extent",
                    layout)};
  }
  return strides;
}

Error make_mdspan_overflow_error(std::uint64_t value) {
  return {ErrorCode::overflow,
          std::format("layout_of: the mapping has an extent, stride or offset of {}, above 2^63-1",
                      value)};
}

}  // namespace stridewise::detail
