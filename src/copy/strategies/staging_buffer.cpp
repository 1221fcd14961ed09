#include "copy/strategies/staging_buffer.hpp"

#include "copy/prefetch.hpp"

namespace stridewise::copy_internal {
namespace {

// The destination strides are distinct, so they identify the loops.

bool is_partial(const TileDimension& dimension, const Loop& loop) {
  return dimension.is_partial() &&
         dimension.get_last().destination_stride == loop.destination_stride;
}

StagingBuffer::StagingLoops make_staging_loops(const TileDimension& dimension,
                                               const LoopList& packed, std::size_t run_loop_count) {
  StagingBuffer::StagingLoops staging_loops;
  for (const Loop& loop : dimension.loops) {
    const Loop* found =
        std::ranges::find(packed, loop.destination_stride, &Loop::destination_stride);
    const std::int64_t stride = found == packed.end() ? 0 : found->source_stride;
    staging_loops.into_buffer.push_back({loop.extent, loop.source_stride, stride});
    staging_loops.last_is_in_run = found < packed.begin() + run_loop_count;
    if (!staging_loops.last_is_in_run)
      staging_loops.out_of_buffer.push_back({loop.extent, stride, loop.destination_stride});
  }
  return staging_loops;
}

}  // namespace

StagingBuffer::StagingBuffer(const TileShape& shape, std::int64_t item_bytes)
    : run_bytes(item_bytes) {
  // `source_stride` becomes the stride in the staging buffer.
  LoopList packed = shape.get_loops();
  sort_by_stride(packed, &Loop::destination_stride);
  std::size_t run_loop_count = 0;
  while (run_loop_count < packed.size() && packed[run_loop_count].destination_stride == run_bytes) {
    Loop& loop = packed[run_loop_count++];
    loop.source_stride = run_bytes;
    run_bytes *= loop.extent;
    if (is_partial(shape.reading, loop) || is_partial(shape.writing, loop)) break;
  }
  std::int64_t stride = cache_line_bytes + run_bytes;
  for (std::size_t i = run_loop_count; i < packed.size(); ++i) {
    packed[i].source_stride = stride;
    stride *= packed[i].extent;
  }
  reading = make_staging_loops(shape.reading, packed, run_loop_count);
  writing = make_staging_loops(shape.writing, packed, run_loop_count);
}

}  // namespace stridewise::copy_internal
