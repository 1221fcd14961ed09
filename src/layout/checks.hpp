#pragma once

// Checks of arguments that several operations take.

#include <cstddef>
#include <cstdint>

#include "core/errors.hpp"
#include "layout/arithmetic.hpp"

namespace stridewise {

/// The error for `extents`, which must fail `is_valid_shape`.
[[gnu::cold]] Error make_shape_error(std::string_view operation_name, const Dims& extents);

/// The error for `axes`, which must fail `is_permutation_of`.
[[gnu::cold]] Error make_permutation_error(std::string_view operation_name, const Dims& axes,
                                           std::size_t rank);

inline bool is_valid_shape(const Dims& extents) {
  return extents.size() <= max_rank && ExtentScan(extents).is_valid();
}

inline bool is_permutation_of(const Dims& axes, std::size_t rank) {
  if (axes.size() != rank || rank > max_rank) return false;
  std::uint64_t seen = 0;
  for (const std::int64_t raw_axis : axes) {
    const std::size_t axis = normalize_index(raw_axis, rank);
    if (axis >= rank || (seen >> axis & 1) != 0) return false;
    seen |= std::uint64_t{1} << axis;
  }
  return true;
}

/// Detects `bad_rank` and `bad_argument`, which take precedence over `shape_mismatch`.
inline bool has_bad_rank_or_extent(const Dims& extents) {
  std::int64_t signs = 0;
  for (const std::int64_t extent : extents) signs |= extent;
  return signs < 0 || extents.size() > max_rank;
}

/// Sets dense strides with the last axis fastest. An extent of 0 counts as 1.
inline void set_row_major_strides(const Dims& extents, Dims& strides) {
  strides.resize_for_overwrite(extents.size());
  std::int64_t stride = 1;
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(extents[axis], 1);
  }
}

}  // namespace stridewise
