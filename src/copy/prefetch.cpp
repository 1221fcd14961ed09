#include "copy/prefetch.hpp"

#include <cstdlib>

namespace stridewise::copy_internal {

namespace {

/// One side as runs whose gaps are smaller than a cache line.
struct ContiguousRuns {
  ContiguousRuns(const LoopList& all_loops, std::int64_t item_bytes, StrideMember side)
      : run{0, item_bytes} {
    for (const Loop& loop : all_loops) {
      if (loop.*side != 0) loops.push_back({loop.extent, loop.*side, 0});
    }
    sort_by_stride(loops, &Loop::source_stride);
    while (inner_count < loops.size() &&
           std::abs(loops[inner_count].source_stride) - run.size() < cache_line_bytes) {
      run = get_span({loops.begin(), ++inner_count}, item_bytes, &Loop::source_stride);
    }
  }

  /// The loops that step between runs. This side's strides are in `source_stride`.
  std::span<const Loop> get_outer_loops() const { return loops.subspan(inner_count); }

  ByteRange run;
  LoopList loops;
  std::size_t inner_count = 0;
};

/// Bytes of cache lines that one side touches per byte copied.
double get_footprint_ratio(const LoopNest& nest, StrideMember side) {
  const ContiguousRuns runs(nest.loops, nest.item_bytes, side);
  const double lines = static_cast<double>(ceil_div(runs.run.size(), cache_line_bytes)) *
                       static_cast<double>(get_iteration_count(runs.get_outer_loops()));
  return lines * cache_line_bytes / static_cast<double>(get_byte_count(nest));
}

}  // namespace

MemoryAccessPolicy::MemoryAccessPolicy(const LoopNest& nest, std::int64_t total_bytes,
                                       const Tuning& tuning) {
  const double source_ratio = get_footprint_ratio(nest, &Loop::source_stride);
  const double destination_ratio = get_footprint_ratio(nest, &Loop::destination_stride);
  const double touched_bytes =
      (source_ratio + destination_ratio) * static_cast<double>(total_bytes);
  footprint_ratio = std::max(source_ratio, destination_ratio);
  should_prefetch = touched_bytes >= static_cast<double>(tuning.prefetch_bytes);
  is_non_temporal = touched_bytes >= static_cast<double>(tuning.non_temporal_bytes);
}

void CacheLineList::assign_repeated(const CacheLineList& row,
                                    std::span<const std::int64_t> starts) {
  const std::span<const std::int64_t> lines = row;
  std::int64_t* next = offsets_;
  if (std::ssize(lines) * std::ssize(starts) <= capacity) {
    for (const std::int64_t start : starts) {
      for (const std::int64_t line : lines) *next++ = start + line;
    }
  }
  size_ = next - offsets_;
}

void CacheLineList::assign(const LoopList& tile, std::int64_t item_bytes, StrideMember side,
                           bool is_aligned, bool ends_only) {
  const ContiguousRuns runs(tile, item_bytes, side);
  const ByteRange run = runs.run;
  const std::int64_t step = ends_only ? run.size() : cache_line_bytes;
  const std::int64_t lines_per_run = ceil_div(run.size(), step) + (is_aligned ? 0 : 1);
  size_ = 0;
  if (get_iteration_count(runs.get_outer_loops()) > capacity / lines_per_run) return;
  for_each_iteration(runs.get_outer_loops(), std::int64_t{0}, std::int64_t{0},
                     [&](std::int64_t /*unused*/, std::int64_t first) {
                       for (std::int64_t i = run.begin; i < run.end; i += step) {
                         offsets_[size_++] = first + i;
                       }
                       if (!is_aligned) offsets_[size_++] = first + run.end - 1;
                     });
}

}  // namespace stridewise::copy_internal
