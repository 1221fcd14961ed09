#pragma once

// The innermost loops, compiled once for each SIMD target. The strategies select a kernel and
// prepare its arguments. No kernel writes a byte that the destination does not address, or reads
// one outside the source's span or in a page without source elements.

#include <array>
#include <bit>
#include <cstdint>

#include "copy/loop_nest.hpp"
#include "copy/prefetch.hpp"
#include "copy/tuning.hpp"

namespace stridewise::copy_internal {

/// Every target with vectors permutes bytes within blocks of this size.
inline constexpr std::int64_t block_bytes = 16;

/// Copies the items of two nested loops.
using PlaneKernel = void (*)(Byte* destination, const Byte* source, const Loop& inner,
                             const Loop& outer, std::int64_t item_bytes);

/// The source and destination offset of each index along one tile dimension.
struct TileOffsets {
  const std::int64_t* source;
  const std::int64_t* destination;
  std::int64_t count;
  /// The items form runs of this length, evenly spaced in the source for `Tile::reading` and in the
  /// destination for `Tile::writing`.
  std::int64_t run_length;
};

/// The offset of item (i, j) is the sum of entry i of `reading` and entry j of `writing`. The
/// source is read in rows along `reading`, and the destination is written in rows along `writing`.
struct Tile {
  Byte* destination;
  const Byte* source;
  TileOffsets reading;
  TileOffsets writing;
  std::int64_t item_bytes;

  std::int64_t get_byte_count() const { return reading.count * writing.count * item_bytes; }
};

using TileKernel = void (*)(const Tile& tile, Prefetcher& prefetcher);

/// The runs of a staging buffer, each preceded by a spare cache line.
struct FlushArguments {
  Byte* destination;
  Byte* buffer;
  TileOffsets outer;
  TileOffsets inner;
  std::int64_t run_bytes;
  /// If true, the cache line before each run holds the previous tile's unwritten tail bytes.
  bool has_carry_in = false;
  /// If true, each run's tail bytes are left to the next flush. Requires `run_bytes` >= 64.
  bool has_carry_out = false;
};

using FlushKernel = void (*)(const FlushArguments& flush, Prefetcher& prefetcher);

/// A short section of a copy, as vector-sized windows on the destination. The windows form groups,
/// each of which gathers its bytes from a few shared loads of the same size.
struct ShufflePattern {
  static constexpr int max_windows = 32;
  static constexpr int max_loads = 16;
  /// In `load`: the destination does not address this byte.
  static constexpr Byte gap = 0xff;

  struct Window {
    /// For each byte, the index of the load that supplies it, and its index within that load.
    Byte load[cache_line_bytes];
    Byte byte_index[cache_line_bytes];
    std::int64_t destination;
    /// The source offsets of the group's loads; set only in the group's first window.
    std::int64_t source[max_loads];
  };

  /// The number of iterations of the repeat loop that the pattern covers.
  std::int64_t steps;
  bool should_prefetch;
  int window_count;
  Window windows[max_windows];
};

/// Repeats `pattern` along `repeat_loop`, for each iteration of `outer_loops`.
using ShuffleKernel = void (*)(Byte* destination, const Byte* source, const ShufflePattern& pattern,
                               const Loop& repeat_loop, std::span<const Loop> outer_loops);

struct GroupShape {
  int windows;
  int loads;
};

/// The shapes that have a kernel. A smaller group repeats a window or a load.
inline constexpr std::array<GroupShape, 15> group_shapes = {{{1, 1},
                                                             {1, 2},
                                                             {1, 3},
                                                             {1, 4},
                                                             {1, 6},
                                                             {1, 8},
                                                             {1, 12},
                                                             {1, 16},
                                                             {2, 2},
                                                             {3, 3},
                                                             {3, 4},
                                                             {3, 6},
                                                             {4, 1},
                                                             {4, 4},
                                                             {4, 8}}};

/// The shuffle kernels for one permutation instruction, one for each of `group_shapes`.
struct ShuffleKernelSet {
  std::int64_t window_bytes = 0;
  /// Bytes move in groups of this many.
  std::int64_t lane_bytes = 1;
  /// Whether a store can skip bytes.
  bool has_masked_store = false;
  std::array<ShuffleKernel, group_shapes.size()> kernels = {};
};

/// There is one move kernel each for items of 1, 2, 3, 4, 5-7, 8, 9-15, 16, 17-32, 33-64 and more
/// bytes.
inline constexpr std::size_t item_class_count = 11;

constexpr std::size_t get_item_class(std::int64_t item_bytes) {
  if (item_bytes > block_bytes) return item_bytes <= 32 ? 8 : item_bytes <= 64 ? 9 : 10;
  constexpr std::uint8_t classes[] = {0, 0, 1, 2, 3, 4, 4, 4, 5, 6, 6, 6, 6, 6, 6, 6, 7};
  return classes[item_bytes];
}

/// Registers are transposed in lanes of 1, 2, 4, 8 or 16 bytes.
inline constexpr std::size_t lane_class_count = 5;

constexpr std::size_t get_lane_class(std::int64_t bytes) {
  return std::bit_width(static_cast<std::uint64_t>(bytes - 1));
}

constexpr bool is_lane_size(std::int64_t item_bytes) {
  return item_bytes <= block_bytes && (item_bytes & (item_bytes - 1)) == 0;
}

/// The rows of a transposed square have 16, 32 or 64 bytes.
inline constexpr std::size_t square_class_count = 3;

constexpr std::int64_t get_square_bytes(std::size_t square_class) {
  return block_bytes << square_class;
}

/// The class of the square that transposes rows of these sizes fastest. Both are at least a block.
constexpr std::size_t select_square_class(std::int64_t read_bytes, std::int64_t written_bytes) {
  const std::int64_t min_bytes = std::min(read_bytes, written_bytes);
  if (min_bytes < 32) return 0;
  if (min_bytes < 64) return 1;
  // A square of 64 bytes does the work of four of 32 in about two thirds of their time.
  const auto get_padded_bytes = [](std::int64_t bytes, std::int64_t size) {
    return (std::min<std::int64_t>(bytes, 1024) + size - 1) & -size;
  };
  return 2 * get_padded_bytes(read_bytes, 64) * get_padded_bytes(written_bytes, 64) <=
                 3 * get_padded_bytes(read_bytes, 32) * get_padded_bytes(written_bytes, 32)
             ? 2
             : 1;
}

/// A kernel that a target lacks is null.
struct Kernels {
  const char* target = nullptr;
  bool has_vectors = false;

  std::array<PlaneKernel, item_class_count> move_plane = {};
  /// For items of at least a cache line.
  PlaneKernel move_plane_non_temporal = nullptr;
  /// `inner` broadcasts an item of at most a block over a run of at least a block.
  PlaneKernel fill_plane = nullptr;
  /// `inner` is contiguous in the destination and `outer` in the source, each for at least a
  /// square.
  std::array<std::array<PlaneKernel, lane_class_count>, square_class_count> transpose_plane = {};

  std::array<TileKernel, item_class_count> move_tile = {};
  /// Writes the whole cache lines of each item with non-temporal stores.
  TileKernel move_tile_non_temporal = nullptr;
  /// Writes a staging buffer to the destination with non-temporal stores.
  FlushKernel flush = nullptr;
  /// The runs of both dimensions are contiguous, for at least a square.
  std::array<std::array<TileKernel, lane_class_count>, square_class_count> transpose_tile = {};
  /// The same for the largest square, where the destination runs are whole cache lines.
  std::array<TileKernel, lane_class_count> transpose_non_temporal = {};
  /// For items smaller than their lane, with a source stride of at most 8 bytes. Source runs must
  /// span a block, and destination runs must have as many items as two blocks have lanes.
  std::array<TileKernel, lane_class_count> transpose_padded = {};

  /// The one with the larger window first.
  std::array<ShuffleKernelSet, 2> shuffle_sets = {};
};

const Kernels& select_best_kernels();

inline const Kernels& get_kernels(const Tuning& tuning) {
  if (tuning.kernels) return *tuning.kernels;
  static const Kernels& best = select_best_kernels();
  return best;
}

/// Orders non-temporal stores before later stores, so that other threads see them like regular
/// ones.
void fence_non_temporal_stores();

}  // namespace stridewise::copy_internal
