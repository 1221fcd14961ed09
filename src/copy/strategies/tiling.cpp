#include "copy/strategies/tiling.hpp"

#include <format>

namespace stridewise::copy_internal {
namespace {

/// The number of leading items of `dimension` that are `pitch` bytes apart on one side.
std::int64_t get_uniform_run_length(const TileDimension& dimension, StrideMember side,
                                    std::int64_t pitch) {
  std::int64_t run_length = 1;
  for (const Loop& loop : dimension.loops) {
    if (loop.*side % run_length != 0 || loop.*side / run_length != pitch) break;
    run_length *= loop.extent;
  }
  return run_length;
}

/// The loop that steps from one tile to the next along `dimension`.
Loop make_tile_loop(const TileDimension& dimension) {
  const Loop& last_loop = dimension.get_last();
  if (!dimension.is_partial()) return unit_loop;
  return {ceil_div(dimension.full_extent, last_loop.extent),
          last_loop.extent * last_loop.source_stride,
          last_loop.extent * last_loop.destination_stride};
}

}  // namespace

Tiling::Tiling(const LoopNest& nest, std::int64_t tile_bytes, std::int64_t aspect_ratio,
               const Kernels& kernels)
    : item_bytes(nest.item_bytes), shape(nest, tile_bytes, aspect_ratio) {
  const std::int64_t pitch = shape.reading.loops[0].source_stride;
  reading.run_length = get_uniform_run_length(shape.reading, &Loop::source_stride, pitch);
  writing.run_length = get_uniform_run_length(shape.writing, &Loop::destination_stride, item_bytes);
  const auto try_kernel = [&](TileKernel candidate, const char* name, std::int64_t read,
                              std::int64_t written) {
    if (!candidate || reading.run_length < read || writing.run_length < written) return false;
    kernel = candidate;
    kernel_name = name;
    reading.min_steps = ceil_div(read, shape.reading.get_inner_count());
    writing.min_steps = ceil_div(written, shape.writing.get_inner_count());
    return true;
  };

  if (pitch == item_bytes && is_lane_size(item_bytes)) {
    const std::size_t square_class =
        select_square_class(reading.run_length * item_bytes, writing.run_length * item_bytes);
    const std::int64_t items = get_square_bytes(square_class) / item_bytes;
    if (try_kernel(kernels.transpose_tile[square_class][get_lane_class(item_bytes)], "transpose",
                   items, items))
      return;
  } else if (pitch >= item_bytes && pitch <= block_bytes / 2) {
    const std::size_t lane = get_lane_class(pitch);
    const std::int64_t block_lanes = block_bytes >> lane;
    const std::int64_t read = std::max(ceil_div(block_bytes - item_bytes, pitch) + 1, block_lanes);
    if (try_kernel(kernels.transpose_padded[lane], "spread and transpose", read, 2 * block_lanes))
      return;
  }
  try_kernel(kernels.move_tile[get_item_class(item_bytes)], "move", 1, 1);
}

bool Tiling::is_cache_line_aligned(StrideMember side) const {
  LoopList loops = shape.get_loops();
  sort_by_stride(loops, side);
  std::int64_t run_bytes = item_bytes;
  for (const Loop& loop : loops) {
    if (loop.*side == run_bytes) {
      run_bytes *= loop.extent;
    } else if (!is_cache_line_multiple(loop.*side)) {
      return false;
    }
  }
  const auto ends_aligned = [&](const TileDimension& dimension) {
    return !dimension.is_partial() ||
           is_cache_line_multiple(dimension.full_extent % cache_line_bytes *
                                  (dimension.get_last().*side % cache_line_bytes));
  };
  const auto has_aligned_stride = [&](const Loop& loop) {
    return is_cache_line_multiple(loop.*side);
  };
  return is_cache_line_multiple(run_bytes) && ends_aligned(shape.writing) &&
         ends_aligned(shape.reading) && has_aligned_stride(make_tile_loop(shape.writing)) &&
         has_aligned_stride(make_tile_loop(shape.reading)) &&
         std::ranges::all_of(shape.outer_loops, has_aligned_stride);
}

std::string Tiling::describe() const {
  LoopList outer_loops = shape.outer_loops;
  for (const TileDimension* dimension : {&shape.reading, &shape.writing}) {
    if (dimension->is_partial()) outer_loops.push_back(make_tile_loop(*dimension));
  }
  sort_by_stride(outer_loops, &Loop::source_stride);
  return std::format("{}{} tiles of {} by {}", format_outer_loops(outer_loops), kernel_name,
                     to_string(shape.reading.loops), to_string(shape.writing.loops));
}

TileIterator::TileIterator(const Tiling& tiling, Byte* destination, const Byte* source,
                           std::int64_t first_stride)
    : tiling_(tiling),
      destination_(destination + tiling.shape.destination_offset),
      source_(source + tiling.shape.source_offset),
      reading_inner_count_(tiling.shape.reading.get_inner_count()),
      writing_inner_count_(tiling.shape.writing.get_inner_count()) {
  const TileShape& shape = tiling.shape;
  const Loop reading_loop = make_tile_loop(shape.reading);
  const Loop writing_loop = make_tile_loop(shape.writing);
  std::array<const Loop*, max_rank + 2> all = {&reading_loop, &writing_loop};
  std::size_t count = 2;
  for (const Loop& loop : shape.outer_loops) all[count++] = &loop;
  const std::span order(all.data(), count);
  std::ranges::sort(order, {}, [&](const Loop* loop) {
    return loop->destination_stride == first_stride ? -1 : std::abs(loop->source_stride);
  });
  for (const Loop* loop : order) {
    if (loop->extent == 1) continue;
    const bool is_tile_loop = loop == &reading_loop || loop == &writing_loop;
    address_loops_.push_back(is_tile_loop ? Loop{loop->extent, 0, 0} : *loop);
    step_loops_.push_back({loop->extent,
                           loop == &reading_loop ? shape.reading.get_last().extent : 0,
                           loop == &writing_loop ? shape.writing.get_last().extent : 0});
  }
}

void TileIterator::list_cache_lines(CacheLineList& lines, StrideMember side, bool ends_only) const {
  const bool is_aligned =
      get_cache_line_offset(side == &Loop::source_stride ? source_ : destination_) == 0 &&
      tiling_.is_cache_line_aligned(side);
  if (!(is_aligned && ends_only))
    lines.assign(tiling_.shape.get_loops(), tiling_.item_bytes, side, is_aligned, ends_only);
}

TilePosition TileIterator::get_position(Byte* to, const Byte* from, std::int64_t i,
                                        std::int64_t j) const {
  const TileShape& shape = tiling_.shape;
  const Loop& reading_loop = shape.reading.get_last();
  const Loop& writing_loop = shape.writing.get_last();
  i = std::min(i, shape.reading.full_extent - tiling_.reading.min_steps);
  j = std::min(j, shape.writing.full_extent - tiling_.writing.min_steps);
  return {to + (i * reading_loop.destination_stride + j * writing_loop.destination_stride),
          from + (i * reading_loop.source_stride + j * writing_loop.source_stride),
          std::min(reading_loop.extent, shape.reading.full_extent - i),
          std::min(writing_loop.extent, shape.writing.full_extent - j)};
}

}  // namespace stridewise::copy_internal
