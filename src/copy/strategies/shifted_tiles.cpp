#include "copy/strategies/shifted_tiles.hpp"

namespace stridewise::copy_internal {
namespace {

/// Maps a destination offset to the source offset of the same iteration of `loops`, which must be
/// non-overlapping. Leaves the remainder in `destination`.
std::int64_t map_to_source_offset(std::span<const Loop> loops, std::int64_t& destination) {
  std::int64_t source = 0;
  for (std::size_t i = loops.size(); i-- > 0;) {
    source += destination / loops[i].destination_stride * loops[i].source_stride;
    destination %= loops[i].destination_stride;
  }
  return source;
}

}  // namespace

/// The indices [first, end) that a shifted tile copies along its writing dimension. Indices past
/// the unshifted tile's belong to the next tile in the row.
struct ShiftedTiles::ShiftedRange {
  void set(const ShiftedTiles& shifted, const LoopNest& nest, const TileOffsets& offsets,
           std::int64_t offset, std::int64_t shift) {
    map_to_source_offset(nest.loops.subspan(shifted.row_loop_count_), offset);
    std::int64_t next_offset = offset + offsets.count * nest.item_bytes;
    first = offset == 0 ? 0 : shift;
    ends_row = next_offset == shifted.row_bytes_;
    end = offsets.count + (ends_row ? 0 : shift);
    std::copy_n(offsets.source, offsets.count, source);
    if (ends_row) return;
    const std::span<const Loop> row(nest.loops.begin(), shifted.row_loop_count_);
    const std::int64_t next_tile_offset =
        map_to_source_offset(row, next_offset) - map_to_source_offset(row, offset);
    for (std::int64_t i = 0; i < shift; ++i)
      source[offsets.count + i] = next_tile_offset + offsets.source[i];
  }

  std::int64_t first;
  std::int64_t end;
  bool ends_row;
  std::int64_t source[TileDimension::max_items + cache_line_bytes];
};

std::optional<ShiftedTiles> ShiftedTiles::try_make(const LoopNest& nest, const Tiling& tiling,
                                                   const Kernels& kernels) {
  const TileShape& shape = tiling.shape;
  if (!is_lane_size(nest.item_bytes) || !is_destination_non_overlapping(nest) ||
      tiling.writing.run_length != get_iteration_count(shape.writing.loops)) {
    return std::nullopt;
  }
  std::size_t count = 0;
  std::int64_t bytes = nest.item_bytes;
  const auto continues_row = [&](const Loop& loop) {
    return std::abs(loop.destination_stride) == bytes;
  };
  while (count < nest.loops.size() && continues_row(nest.loops[count]) &&
         std::ranges::none_of(shape.reading.loops, continues_row)) {
    bytes *= nest.loops[count++].extent;
  }
  if (bytes < long_run_bytes) return std::nullopt;
  return ShiftedTiles(count, bytes, kernels.move_tile[get_item_class(nest.item_bytes)]);
}

void ShiftedTiles::run(const LoopNest& nest, const Tiling& tiling, Byte* destination,
                       const Byte* source, Workspace& workspace) const {
  const std::int64_t item_bytes = nest.item_bytes;
  const std::int64_t line_items = cache_line_bytes / item_bytes;
  const std::int64_t shift = line_items - get_cache_line_offset(destination) / item_bytes;
  const TileIterator tiles(tiling, destination, source);
  struct Memory {
    explicit Memory(const TileShape& shape) : tables(shape.reading.loops, shape.writing.loops) {}
    TileTables tables;
    ShiftedRange ranges[2];
  };
  auto& [tables, ranges] = workspace.emplace<Memory>(tiling.shape);
  auto& [reading, writing, lines, row_lines] = tables;
  row_lines.assign(tiling.shape.reading.loops, item_bytes, &Loop::source_stride, false, false);
  ShiftedRange* range = nullptr;

  tiles.for_each([&](const TilePosition& position, const TilePosition& next) {
    const Tile tile = tiles.get_tile(position, reading, writing);
    const Tile next_tile = tiles.get_tile(next, reading, writing);
    if (!range)
      (range = ranges)->set(*this, nest, tile.writing, position.destination - destination, shift);
    ShiftedRange* next_range = range == ranges ? ranges + 1 : ranges;
    next_range->set(*this, nest, next_tile.writing, next.destination - destination, shift);

    lines.assign_repeated(
        row_lines, {next_range->source + next_range->first, next_range->source + next_range->end});
    const std::span partial_lines(
        next_tile.reading.destination,
        next_range->first == 0 || next_range->ends_row ? next_tile.reading.count : 0);
    const std::int64_t end_item = next_range->first == 0 ? 0 : next_range->end - 1;
    Prefetcher prefetcher(
        Prefetcher::make_schedule(lines, next.source, tile.get_byte_count()),
        Prefetcher::make_schedule(partial_lines, next.destination + end_item * item_bytes,
                                  tile.get_byte_count()));

    const auto copy_range = [&](TileKernel kernel, std::int64_t first, std::int64_t end) {
      if (first == end) return;
      const TileOffsets part = {range->source + first, tile.writing.destination, end - first,
                                end - first};
      kernel({tile.destination + first * item_bytes, tile.source, tile.reading, part, item_bytes},
             prefetcher);
    };
    const std::int64_t non_temporal_end =
        tile.writing.count + shift - (range->ends_row ? line_items : 0);
    copy_range(move_, range->first, shift);
    copy_range(tiling.kernel, shift, non_temporal_end);
    copy_range(move_, non_temporal_end, range->end);
    range = next_range;
  });
  fence_non_temporal_stores();
}

}  // namespace stridewise::copy_internal
