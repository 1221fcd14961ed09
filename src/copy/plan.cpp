#include "copy/plan.hpp"

#include <format>

namespace stridewise::copy_internal {
namespace {

/// For a smaller plane, the overhead of the kernel call dominates.
constexpr std::int64_t min_plane_bytes = 256;

/// The cost per cache line of moving single items, in units of one vector load or store.
double get_move_cost(std::int64_t item_bytes) {
  const double accesses = is_lane_size(item_bytes) ? 2 : 4;
  return accesses * cache_line_bytes / static_cast<double>(item_bytes);
}

/// The cost per cache line of transposing squares whose rows have at least `bytes` bytes.
double get_transpose_cost(std::int64_t bytes) { return bytes < 2 * block_bytes ? 18 : 12; }

/// Whether the destination's innermost loop is also the source's, or has source stride 0.
bool shares_inner_loop(const LoopNest& nest) {
  const std::int64_t stride = std::abs(nest.loops[0].source_stride);
  return std::ranges::none_of(nest.loops, [&](const Loop& loop) {
    return loop.source_stride != 0 && std::abs(loop.source_stride) < stride;
  });
}

}  // namespace

/// Selected at load time, so that no fork() can happen during the selection.
[[maybe_unused]] static const Kernels& initialized_kernels = get_kernels(default_tuning);

Plan::Plan(const LoopNest& nest, std::int64_t total_bytes, const Tuning& tuning) {
  if (nest.loops.empty()) return;
  const Kernels& kernels = get_kernels(tuning);
  if (total_bytes < tuning.small_copy_bytes) {
    strategy_ = PlaneStrategy::select_for_small_copy(nest, kernels);
    return;
  }
  const MemoryAccessPolicy policy(nest, total_bytes, tuning);
  const std::int64_t row_bytes = nest.loops[0].extent * nest.item_bytes;
  const auto fill = PlaneStrategy::try_make_fill(nest, kernels);
  const auto transpose = PlaneStrategy::try_make_transpose(nest, kernels);
  const std::int64_t column_bytes =
      transpose ? nest.loops[transpose->outer_index].extent * nest.item_bytes : 0;
  const std::int64_t square_bytes = std::min(row_bytes, column_bytes);
  // Within the L2 cache locality matters little, and the setup cost of tiles matters more.
  const bool fits_l2_cache = total_bytes < 32 * tuning.small_copy_bytes;

  if (fill && row_bytes >= 2 * cache_line_bytes) {
    strategy_ = *fill;
    return;
  }
  if (square_bytes >= cache_line_bytes && !policy.should_prefetch && !policy.is_non_temporal) {
    strategy_ = *transpose;
    return;
  }
  if (nest.item_bytes < 2 * block_bytes && square_bytes < cache_line_bytes) {
    const double fallback_cost =
        transpose ? get_transpose_cost(square_bytes) : get_move_cost(nest.item_bytes);
    // Tiles can use non-temporal stores and shuffles cannot.
    const double cost_factor = policy.is_non_temporal && !shares_inner_loop(nest) ? 0.7 : 1;
    if (strategy_.emplace<ShuffleStrategy>().find_pattern(nest, policy, kernels, tuning,
                                                          cost_factor * fallback_cost))
      return;
  }

  // Plain loops are as fast as tiles if each item, or each row on both sides, is a long run. The
  // slower the memory level, the longer the run must be.
  const bool has_long_items = nest.item_bytes >= (policy.should_prefetch ? 4096
                                                  : fits_l2_cache        ? 32
                                                                         : 512);
  const bool has_long_rows = nest.loops[0].extent >= 16 || row_bytes >= 1024;
  if (fill) {
    strategy_ = *fill;
  } else if (transpose && fits_l2_cache &&
             row_bytes * column_bytes >= min_plane_bytes * nest.item_bytes) {
    strategy_ = *transpose;
  } else if (has_long_items || (has_long_rows && shares_inner_loop(nest))) {
    is_non_temporal_ =
        policy.is_non_temporal && kernels.has_vectors && nest.item_bytes >= long_run_bytes;
    strategy_ = is_non_temporal_ ? PlaneStrategy{kernels.move_plane_non_temporal, "stream"}
                                 : PlaneStrategy::make_move(nest, kernels);
  } else {
    strategy_.emplace<TileStrategy>(nest, policy, kernels, tuning);
  }
}

void Plan::run(const LoopNest& nest, Byte* destination, const Byte* source) const {
  std::visit(
      [&](const auto& strategy) {
        strategy.run(nest, destination + nest.destination_offset, source + nest.source_offset);
      },
      strategy_);
  if (is_non_temporal_) fence_non_temporal_stores();
}

std::string Plan::describe(const LoopNest& nest) const {
  return std::format(
      "items of {} bytes: {}", nest.item_bytes,
      std::visit([&](const auto& strategy) { return strategy.describe(nest); }, strategy_));
}

void plan_and_run_large(const LoopNest& nest, std::int64_t total_bytes, Byte* destination,
                        const Byte* source, const Tuning& tuning) {
  Plan(nest, total_bytes, tuning).run(nest, destination, source);
}

}  // namespace stridewise::copy_internal
