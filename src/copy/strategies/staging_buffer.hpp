#pragma once

// The layout of a cache-resident buffer that holds a tile's destination, packed in stride order.
// Each contiguous destination run is preceded by one spare cache line, which carries the run's
// unwritten tail bytes to the next tile, so that only whole cache lines are written to memory.

#include "copy/strategies/tile_shape.hpp"

namespace stridewise::copy_internal {

struct StagingBuffer {
  StagingBuffer(const TileShape& shape, std::int64_t item_bytes);

  /// One dimension of the tile, as loops that fill the buffer and loops that flush it.
  struct StagingLoops {
    LoopList into_buffer;
    /// Excludes the loops that are part of the contiguous run.
    LoopList out_of_buffer;
    bool last_is_in_run = false;
  };

  StagingLoops reading;
  StagingLoops writing;
  /// The size of each run of a full tile.
  std::int64_t run_bytes;
};

}  // namespace stridewise::copy_internal
