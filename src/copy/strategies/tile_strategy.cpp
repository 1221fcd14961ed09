#include "copy/strategies/tile_strategy.hpp"

#include "copy/strategies/staging_buffer.hpp"

namespace stridewise::copy_internal {
namespace {

constexpr std::int64_t max_tile_bytes = default_tuning.tile_bytes;

/// With runs this long, the spare cache lines add at most half of the tile's size.
constexpr std::int64_t min_staged_run_bytes = 2 * cache_line_bytes;
constexpr std::int64_t staging_buffer_bytes = max_tile_bytes * 3 / 2;

/// Scattered non-temporal stores are cheap, while the source gains from few, long runs.
constexpr std::int64_t non_temporal_aspect_ratio = 4;

/// Whether a transposed square partially writes more cache lines of one cache set than the set
/// holds. Each store would then miss again, which is ten times slower than staging.
bool has_cache_set_conflicts(const LoopNest& nest, const Tuning& tuning) {
  constexpr std::int64_t way_bytes = 4096;
  constexpr std::int64_t associativity = 8;
  return nest.item_bytes <= 2 && get_byte_count(nest) >= 16 * tuning.small_copy_bytes &&
         std::ranges::any_of(nest.loops, [&](const Loop& loop) {
           return std::abs(loop.source_stride) == nest.item_bytes && loop.extent > associativity &&
                  loop.destination_stride % (way_bytes / 2) == 0;
         });
}

/// Gaps occupy the cache too, so a sparse tile shrinks, by at most a factor of 4. Without
/// prefetching or staging, a tile of small items may use the L2 cache.
std::int64_t choose_tile_bytes(const LoopNest& nest, const MemoryAccessPolicy& policy,
                               const Tuning& tuning) {
  const auto divisor =
      static_cast<std::int64_t>(std::clamp(policy.footprint_ratio + 0.5, 1.0, 4.0));
  const bool is_cached = !policy.should_prefetch && !policy.is_non_temporal &&
                         nest.item_bytes <= block_bytes && !has_cache_set_conflicts(nest, tuning);
  return std::min(tuning.tile_bytes, max_tile_bytes) * (is_cached ? 4 : 1) / divisor;
}

/// The non-temporal variant of `tiling.kernel`; null unless it would write only whole cache lines.
TileKernel select_non_temporal_kernel(const Tiling& tiling, const Kernels& kernels) {
  const std::int64_t item_bytes = tiling.item_bytes;
  if (!tiling.is_cache_line_aligned(&Loop::destination_stride)) return nullptr;
  if (is_cache_line_multiple(item_bytes)) return kernels.move_tile_non_temporal;
  const TileDimension& dimension = tiling.shape.writing;
  const bool squares_are_lines =
      is_lane_size(item_bytes) &&
      tiling.kernel == kernels.transpose_tile.back()[get_lane_class(item_bytes)] &&
      is_cache_line_multiple(tiling.writing.run_length * item_bytes) &&
      is_cache_line_multiple(dimension.full_extent * dimension.get_inner_count() * item_bytes);
  return squares_are_lines ? kernels.transpose_non_temporal[get_lane_class(item_bytes)] : nullptr;
}

struct StagedRunMemory {
  explicit StagedRunMemory(const StagingBuffer& staging)
      : tables_in(staging.reading.into_buffer, staging.writing.into_buffer),
        reading_out(staging.reading.out_of_buffer),
        writing_out(staging.writing.out_of_buffer) {}

  alignas(cache_line_bytes) Byte buffer[staging_buffer_bytes];
  TileTables tables_in;
  OffsetTable reading_out;
  OffsetTable writing_out;
};

}  // namespace

TileStrategy::TileStrategy(const LoopNest& nest, const MemoryAccessPolicy& policy,
                           const Kernels& kernels, const Tuning& tuning)
    : fallback_(PlaneStrategy::make_move(nest, kernels)),
      should_prefetch_(policy.should_prefetch),
      tiling_(nest, choose_tile_bytes(nest, policy, tuning), 1, kernels) {
  if (!(policy.is_non_temporal || has_cache_set_conflicts(nest, tuning)) || !kernels.has_vectors)
    return;
  if (nest.item_bytes >= long_run_bytes) {
    tiling_.kernel = kernels.move_tile_non_temporal;
    is_non_temporal_ = true;
    return;
  }
  if (get_contiguous_bytes(nest) >= min_non_temporal_run_bytes &&
      StagingBuffer(tiling_.shape, nest.item_bytes).run_bytes >= min_staged_run_bytes) {
    flush_ = kernels.flush;
  }
  aligned_.emplace(nest, choose_tile_bytes(nest, policy, tuning) / 2, non_temporal_aspect_ratio,
                   kernels);
  if (!select_non_temporal_kernel(*aligned_, kernels)) aligned_ = tiling_;
  aligned_->kernel = select_non_temporal_kernel(*aligned_, kernels);
  if (aligned_->kernel) {
    shifted_ = ShiftedTiles::try_make(nest, *aligned_, kernels);
  } else {
    aligned_.reset();
  }
}

void TileStrategy::run(const LoopNest& nest, Byte* destination, const Byte* source) const {
  Workspace workspace;
  if (!workspace.is_valid()) {
    fallback_.run(nest, destination, source);
  } else if (aligned_ &&
             get_cache_line_offset(destination + aligned_->shape.destination_offset) == 0) {
    run_direct(*aligned_, true, destination, source, workspace);
  } else if (shifted_ && get_cache_line_offset(destination) % nest.item_bytes == 0) {
    shifted_->run(nest, *aligned_, destination, source, workspace);
  } else if (flush_) {
    run_staged(destination, source, workspace);
  } else {
    run_direct(tiling_, is_non_temporal_, destination, source, workspace);
  }
}

void TileStrategy::run_direct(const Tiling& tiling, bool is_non_temporal, Byte* destination,
                              const Byte* source, Workspace& workspace) const {
  const TileIterator tiles(tiling, destination, source);
  auto& [reading, writing, source_lines, destination_lines] =
      workspace.emplace<TileTables>(tiling.shape.reading.loops, tiling.shape.writing.loops);
  if (should_prefetch_) {
    tiles.list_cache_lines(source_lines, &Loop::source_stride, false);
    tiles.list_cache_lines(destination_lines, &Loop::destination_stride, is_non_temporal);
  }
  tiles.for_each([&](const TilePosition& position, const TilePosition& next) {
    const Tile tile = tiles.get_tile(position, reading, writing);
    Prefetcher prefetcher(
        Prefetcher::make_schedule(source_lines, next.source, tile.get_byte_count()),
        Prefetcher::make_schedule(destination_lines, next.destination, tile.get_byte_count()));
    tiling.kernel(tile, prefetcher);
  });
  if (is_non_temporal) fence_non_temporal_stores();
}

void TileStrategy::run_staged(Byte* destination, const Byte* source, Workspace& workspace) const {
  const StagingBuffer staging(tiling_.shape, tiling_.item_bytes);
  const TileIterator tiles(tiling_, destination, source,
                           staging.run_bytes < long_run_bytes ? staging.run_bytes : 0);
  auto& [memory, tables_in, reading_out, writing_out] = workspace.emplace<StagedRunMemory>(staging);
  auto& [reading_in, writing_in, source_lines, partial_lines] = tables_in;
  if (should_prefetch_) {
    tiles.list_cache_lines(source_lines, &Loop::source_stride, false);
    tiles.list_cache_lines(partial_lines, &Loop::destination_stride, true);
  }

  // A partial tile has fewer or shorter runs.
  const auto make_flush_arguments = [&](const TilePosition& position) {
    FlushArguments flush = {
        position.destination, memory + cache_line_bytes, {}, {}, staging.run_bytes};
    const auto get_offsets = [&](const OffsetTable& table,
                                 const StagingBuffer::StagingLoops& staging_loops,
                                 std::int64_t steps) {
      std::int64_t count = get_iteration_count(staging_loops.out_of_buffer);
      std::int64_t& shortened = staging_loops.last_is_in_run ? flush.run_bytes : count;
      shortened = shortened /
                  staging_loops.into_buffer[staging_loops.into_buffer.size() - 1].extent * steps;
      return table.get_offsets(count, 1);
    };
    flush.outer = get_offsets(writing_out, staging.writing, position.writing_steps);
    flush.inner = get_offsets(reading_out, staging.reading, position.reading_steps);
    return flush;
  };

  bool has_carry = false;
  tiles.for_each([&](const TilePosition& position, const TilePosition& next) {
    FlushArguments flush = make_flush_arguments(position);
    const FlushArguments next_flush = make_flush_arguments(next);
    flush.has_carry_in = has_carry;
    has_carry = next_flush.destination == flush.destination + flush.run_bytes &&
                flush.run_bytes >= cache_line_bytes &&
                next_flush.outer.count == flush.outer.count &&
                next_flush.inner.count == flush.inner.count;
    flush.has_carry_out = has_carry;
    Tile tile = tiles.get_tile(position, reading_in, writing_in);
    tile.destination = flush.buffer;
    const std::int64_t work_bytes = 2 * tile.get_byte_count();
    Prefetcher prefetcher(
        Prefetcher::make_schedule(source_lines, next.source, work_bytes),
        has_carry ? Prefetcher::Schedule()
                  : Prefetcher::make_schedule(partial_lines, next.destination, work_bytes));
    tiling_.kernel(tile, prefetcher);
    flush_(flush, prefetcher);
  });
  fence_non_temporal_stores();
}

std::string TileStrategy::describe(const LoopNest& /*nest*/) const {
  if (aligned_) return aligned_->describe() + ", streaming";
  return tiling_.describe() + (flush_             ? ", streaming through a stage"
                               : is_non_temporal_ ? ", streaming"
                                                  : "");
}

}  // namespace stridewise::copy_internal
