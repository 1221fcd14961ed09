#pragma once

// A loop nest divided into tiles, with the kernel for one tile and an iterator over the tiles.

#include "copy/kernels/kernels.hpp"
#include "copy/strategies/tile_shape.hpp"

namespace stridewise::copy_internal {

/// The offsets along one tile dimension. A partial tile uses a prefix of them.
class OffsetTable {
 public:
  explicit OffsetTable(const LoopList& loops) {
    compute_offsets(loops, &Loop::source_stride, source_);
    compute_offsets(loops, &Loop::destination_stride, destination_);
  }

  TileOffsets get_offsets(std::int64_t count, std::int64_t run_length) const {
    return {source_, destination_, count, std::min(run_length, count)};
  }

 private:
  std::int64_t source_[TileDimension::max_items];
  std::int64_t destination_[TileDimension::max_items];
};

/// The offsets along both tile dimensions, and two lists of cache lines for the prefetcher.
struct TileTables {
  TileTables(const LoopList& reading_loops, const LoopList& writing_loops)
      : reading(reading_loops), writing(writing_loops) {}

  OffsetTable reading;
  OffsetTable writing;
  CacheLineList first_lines;
  CacheLineList second_lines;
};

struct Tiling {
  Tiling(const LoopNest& nest, std::int64_t tile_bytes, std::int64_t aspect_ratio,
         const Kernels& kernels);

  /// Whether, on one side, every tile consists of whole cache lines if the first tile is aligned.
  bool is_cache_line_aligned(StrideMember side) const;
  std::string describe() const;

  /// What the kernel requires of one tile dimension.
  struct KernelRequirements {
    /// The number of evenly spaced items at the start of a full tile's dimension.
    std::int64_t run_length = 1;
    /// A partial tile is moved back until its last loop has this many iterations.
    std::int64_t min_steps = 1;
  };

  std::int64_t item_bytes;
  TileShape shape;
  KernelRequirements reading;
  KernelRequirements writing;
  TileKernel kernel = nullptr;
  const char* kernel_name = "move";
};

/// A tile's start addresses, and the iteration count of each dimension's last loop.
struct TilePosition {
  Byte* destination;
  const Byte* source;
  std::int64_t reading_steps;
  std::int64_t writing_steps;
};

/// Iterates over the tiles in the order of the source strides.
class TileIterator {
 public:
  /// The pointers address the nest's first iteration. A loop whose destination stride is
  /// `first_stride` becomes the innermost.
  TileIterator(const Tiling& tiling, Byte* destination, const Byte* source,
               std::int64_t first_stride = 0);

  /// Lists a tile's cache lines on one side; with `ends_only`, those that it may fill partially.
  void list_cache_lines(CacheLineList& lines, StrideMember side, bool ends_only) const;

  Tile get_tile(const TilePosition& position, const OffsetTable& reading,
                const OffsetTable& writing) const {
    return {position.destination, position.source,
            reading.get_offsets(position.reading_steps * reading_inner_count_,
                                tiling_.reading.run_length),
            writing.get_offsets(position.writing_steps * writing_inner_count_,
                                tiling_.writing.run_length),
            tiling_.item_bytes};
  }

  /// Calls `visit(position, next)` for each tile. For the last tile, `next` equals `position`.
  void for_each(auto visit) const {
    MultiIndexIterator addresses(address_loops_);
    MultiIndexIterator steps(step_loops_);
    Byte* to = destination_;
    const Byte* from = source_;
    std::int64_t i = 0;
    std::int64_t j = 0;
    TilePosition position = get_position(to, from, i, j);
    while (addresses.advance(to, from) && steps.advance(j, i)) {
      const TilePosition next = get_position(to, from, i, j);
      visit(std::exchange(position, next), next);
    }
    visit(position, position);
  }

 private:
  TilePosition get_position(Byte* to, const Byte* from, std::int64_t i, std::int64_t j) const;

  const Tiling& tiling_;
  Byte* destination_;
  const Byte* source_;
  std::int64_t reading_inner_count_;
  std::int64_t writing_inner_count_;
  // The same loops twice: one list advances the pointers, the other the indices along the two
  // partial loops.
  LoopList address_loops_;
  LoopList step_loops_;
};

}  // namespace stridewise::copy_internal
