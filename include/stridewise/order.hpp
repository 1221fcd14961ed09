#pragma once

// Ways to lay out any shape, as plain values: `Layout::of(extents, order)` applies one.

#include <cstdint>
#include <variant>

#include "stridewise/dims.hpp"

namespace stridewise {
namespace order {

/// The last axis is fastest.
struct RowMajor {};

/// Fortran's order: the first axis is fastest.
struct ColumnMajor {};

/// Dense, with `axes` listed from slowest to fastest.
struct AxisOrder {
  Dims axes;
};

/// (N, C, ...) stored as (N, ..., C). Needs rank 3 or more.
struct ChannelsLast {};

/// These strides, and the offset that puts the lowest address at 0.
struct Strides {
  Dims strides;
};

/// Row-major, with rows that start `pitch` elements apart. A scalar counts as a row of one.
struct PaddedRows {
  std::int64_t pitch = 0;
};

/// Row-major with the last two axes swapped; row-major below rank 2.
struct BatchedColumnMajor {};

}  // namespace order

using Order =
    std::variant<order::RowMajor, order::ColumnMajor, order::AxisOrder, order::ChannelsLast,
                 order::Strides, order::PaddedRows, order::BatchedColumnMajor>;

}  // namespace stridewise
