#pragma once

// The shape of a tile: a sub-range of each loop, just large enough that both sides are accessed in
// long runs. Short loops are included whole, so their number does not matter.

#include "copy/loop_nest.hpp"

namespace stridewise::copy_internal {

/// The loops of one tile dimension, innermost first, with their extents within the tile. There is
/// at least one, and only the last may be part of a longer loop.
struct TileDimension {
  static constexpr std::int64_t max_items = 512;

  const Loop& get_last() const { return loops[loops.size() - 1]; }
  bool is_partial() const { return get_last().extent != full_extent; }
  /// The product of the extents of all loops but the last.
  std::int64_t get_inner_count() const {
    return get_iteration_count({loops.begin(), loops.size() - 1});
  }

  LoopList loops;
  /// The extent of the last loop in the nest.
  std::int64_t full_extent = 1;
};

struct TileShape {
  /// A large shape of at most `max_bytes`, or a single item, whose source runs are about
  /// `aspect_ratio` times as long as its destination runs. Loops are reversed as needed to make the
  /// source strides of `reading` positive.
  TileShape(const LoopNest& nest, std::int64_t max_bytes, std::int64_t aspect_ratio);

  /// The loops of both dimensions.
  LoopList get_loops() const;

  TileDimension reading;
  TileDimension writing;
  /// The loops that belong to neither dimension.
  LoopList outer_loops;
  /// The first tile's offsets from the nest's first iteration.
  std::int64_t source_offset = 0;
  std::int64_t destination_offset = 0;
};

}  // namespace stridewise::copy_internal
