#pragma once

// Non-temporal stores without a staging buffer, for a destination whose rows all have the same
// cache line offset, as is common in memory from malloc. Each tile is shifted along the rows to the
// next cache line boundary, so it ends with the first items of the next tile. Only the two ends of
// a row use regular stores.

#include <optional>

#include "copy/strategies/tiling.hpp"
#include "copy/strategies/workspace.hpp"

namespace stridewise::copy_internal {

class ShiftedTiles {
 public:
  /// `tiling` must use a non-temporal transpose. Returns std::nullopt if the rows are too short.
  static std::optional<ShiftedTiles> try_make(const LoopNest& nest, const Tiling& tiling,
                                              const Kernels& kernels);

  /// The cache line offset of `destination` must be a nonzero multiple of the item size.
  void run(const LoopNest& nest, const Tiling& tiling, Byte* destination, const Byte* source,
           Workspace& workspace) const;

 private:
  struct ShiftedRange;

  ShiftedTiles(std::size_t row_loop_count, std::int64_t row_bytes, TileKernel move)
      : row_loop_count_(row_loop_count), row_bytes_(row_bytes), move_(move) {}

  /// A row consists of the innermost loops that are contiguous in the destination and not part of
  /// the tile's reading dimension.
  std::size_t row_loop_count_;
  std::int64_t row_bytes_;
  TileKernel move_;
};

}  // namespace stridewise::copy_internal
