#pragma once

// Write access to a layout under construction. The caller must establish the invariant.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "layout/arithmetic.hpp"
#include "stridewise/layout.hpp"

namespace stridewise {

struct LayoutFields {
  Dims& extents;
  Dims& strides;
  std::int64_t& offset;

  explicit LayoutFields(Layout& layout)
      : extents(layout.shape_.extents_), strides(layout.strides_), offset(layout.offset_) {}

  static Dims& get_extents(Shape& shape) { return shape.extents_; }

  void push_axis(std::int64_t extent, std::int64_t stride) const {
    extents.push_back(extent);
    strides.push_back(stride);
  }
  /// Sets the rank, and returns a function to call once for each axis. Unlike `push_axis`, it keeps
  /// the write position in registers.
  auto make_axis_writer(std::size_t rank) const {
    extents.resize_for_overwrite(rank);
    strides.resize_for_overwrite(rank);
    return [next_extent = extents.data(), next_stride = strides.data()](
               std::int64_t extent, std::int64_t stride) mutable {
      *next_extent++ = extent;
      *next_stride++ = stride;
    };
  }
  void insert_axis(std::size_t axis, std::int64_t extent, std::int64_t stride) const {
    extents.insert_at(axis, extent);
    strides.insert_at(axis, stride);
  }
  void erase_axis(std::size_t axis) const {
    extents.erase_at(axis);
    strides.erase_at(axis);
  }
  void swap_axes(std::size_t a, std::size_t b) const {
    std::swap(extents[a], extents[b]);
    std::swap(strides[a], strides[b]);
  }
  void advance_offset(std::int64_t steps, std::int64_t stride) const {
    offset = narrow_or_zero(offset + Int128{steps} * stride);
  }
};

/// Constructs a layout (a scalar, or a copy of `initial`) in the return value, and calls `edit` on
/// it. An `edit` that can fail also receives the result, and may call `set_error` on it as its last
/// statement.
template <class Edit, class... Initial>
[[gnu::always_inline]] inline Result<Layout> build_layout(Edit edit, const Initial&... initial) {
  Result<Layout> result(std::in_place, initial...);
  if constexpr (std::is_invocable_v<Edit, LayoutFields>) {
    edit(LayoutFields(*result));
  } else {
    edit(LayoutFields(*result), result);
  }
  return result;
}

/// Overwrites `result`. Out of line, to keep the fast paths small.
[[gnu::cold]] void set_error(Result<Layout>& result, Error&& error);

}  // namespace stridewise
