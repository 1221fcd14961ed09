#pragma once

// Copies tile by tile, for a source and destination with different loop orders. A kernel receives a
// tile as two offset tables, so it handles any rank. If the kernel cannot write whole cache lines
// itself, it writes to a staging buffer, which is flushed with non-temporal stores.

#include <optional>
#include <string>

#include "copy/strategies/plane_strategy.hpp"
#include "copy/strategies/shifted_tiles.hpp"
#include "copy/strategies/tiling.hpp"
#include "copy/strategies/workspace.hpp"

namespace stridewise::copy_internal {

class TileStrategy {
 public:
  TileStrategy(const LoopNest& nest, const MemoryAccessPolicy& policy, const Kernels& kernels,
               const Tuning& tuning);

  /// The pointers address the nest's first iteration.
  void run(const LoopNest& nest, Byte* destination, const Byte* source) const;
  std::string describe(const LoopNest& nest) const;

 private:
  void run_direct(const Tiling& tiling, bool is_non_temporal, Byte* destination, const Byte* source,
                  Workspace& workspace) const;
  void run_staged(Byte* destination, const Byte* source, Workspace& workspace) const;

  /// Runs if there is no memory for a workspace.
  PlaneStrategy fallback_;
  bool should_prefetch_;
  Tiling tiling_;
  /// Whether the kernel of `tiling_` uses non-temporal stores.
  bool is_non_temporal_ = false;
  /// Null if no staging buffer is used.
  FlushKernel flush_ = nullptr;
  /// Non-temporal stores without staging, for a destination that is aligned to a cache line.
  std::optional<Tiling> aligned_;
  /// Runs `aligned_` if the destination is misaligned by a whole number of items.
  std::optional<ShiftedTiles> shifted_;
};

}  // namespace stridewise::copy_internal
