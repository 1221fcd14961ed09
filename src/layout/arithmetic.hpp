#pragma once

// The checked arithmetic of the optimized code.

#include <cstddef>
#include <cstdint>
#include <limits>

#include "stridewise/dims.hpp"

namespace stridewise {

/// Holds any product of two int64, and so any sum of index times stride over a valid shape.
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

inline constexpr std::int64_t int64_max = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t max_address = int64_max - 1;

inline bool fits_int64(Int128 value) { return value == static_cast<std::int64_t>(value); }

// Only an unused stride or offset can overflow int64, and it then becomes 0.

inline std::int64_t narrow_or_zero(Int128 value) {
  return fits_int64(value) ? static_cast<std::int64_t>(value) : 0;
}

inline std::int64_t product_or_zero(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? 0 : product;
}

inline std::uint64_t magnitude(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value < 0 ? 0 - bits : bits;
}

/// Counts a negative `index` from the end. The result is `>= count` exactly when it is out of
/// range.
inline std::size_t normalize_index(std::int64_t index, std::size_t count) {
  return static_cast<std::size_t>(index) + (index < 0 ? count : 0);
}

/// Whether an outer axis can merge with the next inner one: `outer_stride == extent * stride`.
inline bool can_merge_axes(std::int64_t outer_stride, std::int64_t extent, std::int64_t stride) {
  std::int64_t end = 0;
  return !__builtin_mul_overflow(extent, stride, &end) && end == outer_stride;
}

/// Properties of a list of extents, computed in one pass.
struct ExtentScan {
  std::int64_t product = 1;  ///< Of the positive ones, unless it overflows.
  bool overflows = false;
  bool has_zero = false;
  std::size_t negative_count = 0;

  explicit ExtentScan(const Dims& extents) {
    for (const std::int64_t extent : extents) {
      if (extent > 0) [[likely]] {
        std::int64_t next = 0;  // Taking the address of `product` would keep it out of a register.
        if (__builtin_mul_overflow(product, extent, &next)) [[unlikely]] {
          overflows = true;
        }
        product = next;
      } else if (extent == 0) {
        has_zero = true;
      } else {
        ++negative_count;
      }
    }
  }

  bool is_valid() const { return negative_count == 0 && !overflows; }
};

template <class Integer>
struct AddressBounds {
  Integer lowest;
  Integer highest;
};

/// The lowest and highest address of a non-empty layout with a valid shape. Int128 is exact for any
/// `strides` and `offset`; int64 is exact for those of a valid layout.
template <class Integer>
AddressBounds<Integer> get_address_bounds(const Dims& extents, const Dims& strides,
                                          std::int64_t offset) {
  AddressBounds<Integer> bounds = {offset, offset};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const Integer span = static_cast<Integer>(extents[axis] - 1) * strides[axis];
    if (strides[axis] < 0) {
      bounds.lowest += span;
    } else {
      bounds.highest += span;
    }
  }
  return bounds;
}

}  // namespace stridewise
