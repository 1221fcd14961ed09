#include "copy/parallel.hpp"

#include <cstdlib>

#include "copy/thread_pool.hpp"
#include "core/machine.hpp"

namespace stridewise::copy_internal {
namespace {

/// Scores splitting `loop` into `piece_count` pieces. Pieces of equal size and long runs on both
/// sides score higher.
double score_split(const Loop& loop, std::int64_t piece_count) {
  const double piece_extent = static_cast<double>(loop.extent) / static_cast<double>(piece_count);
  const double balance = loop.extent % piece_count == 0 ? 1 : piece_extent / (piece_extent + 1);
  // Each run has an overhead, in bytes: the hardware prefetchers restart, and in the destination
  // two threads may share a cache line (false sharing).
  const auto get_efficiency = [&](std::int64_t stride, double run_overhead_bytes) {
    const double run_bytes = piece_extent * std::abs(static_cast<double>(stride));
    return stride == 0 ? 1 : run_bytes / (run_bytes + run_overhead_bytes);
  };
  return balance * get_efficiency(loop.source_stride, 256) *
         get_efficiency(loop.destination_stride, 2048);
}

/// The best loop on which to bisect `count` parts; null if a single byte is left.
Loop* select_split_loop(LoopList& loops, std::int64_t count) {
  const std::int64_t piece_count = count % 2 == 0 ? 2 : count;
  Loop* best = nullptr;
  for (Loop& loop : loops) {
    if (loop.extent > 1 &&
        (!best || score_split(loop, piece_count) >= score_split(*best, piece_count)))
      best = &loop;
  }
  return best;
}

/// Bisects `nest` until only `part` is left. Returns false if that part is empty.
bool narrow_to_part(LoopNest& nest, CopyPart part) {
  // Treat the item's bytes as a loop, since a contiguous copy has no other.
  nest.loops.push_back({std::exchange(nest.item_bytes, 1), 1, 1});
  while (part.count > 1) {
    Loop* loop = select_split_loop(nest.loops, part.count);
    if (!loop) break;
    const std::int64_t lower_parts = part.count / 2;
    const double lower_fraction =
        static_cast<double>(lower_parts) / static_cast<double>(part.count);
    const auto split_index = std::max<std::int64_t>(
        1, static_cast<std::int64_t>(static_cast<double>(loop->extent) * lower_fraction));
    if (part.index < lower_parts) {
      loop->extent = split_index;
      part.count = lower_parts;
    } else {
      nest.source_offset += split_index * loop->source_stride;
      nest.destination_offset += split_index * loop->destination_stride;
      loop->extent -= split_index;
      part = {part.index - lower_parts, part.count - lower_parts};
    }
  }
  nest.item_bytes = nest.loops.remove(nest.loops.size() - 1).extent;
  merge_loops(nest);
  return part.index == 0;
}

}  // namespace

void copy_part(const LoopNest& nest, Byte* destination, const Byte* source, CopyPart part,
               const Tuning& tuning) {
  LoopNest part_nest = nest;
  if (narrow_to_part(part_nest, part))
    plan_and_run(part_nest, get_byte_count(nest), destination, source, tuning);
}

void copy_in_parallel(const LoopNest& nest, Byte* destination, const Byte* source, unsigned threads,
                      const Tuning& tuning) {
  const std::int64_t count =
      std::min({threads == 0 ? INT64_MAX : std::int64_t{threads}, get_cpu_count(),
                get_byte_count(nest) / tuning.bytes_per_thread});
  const auto run_part = [&](std::int64_t index) {
    copy_part(nest, destination, source, {index, count}, tuning);
  };
  run_in_parallel(count, std::cref(run_part));
}

}  // namespace stridewise::copy_internal
