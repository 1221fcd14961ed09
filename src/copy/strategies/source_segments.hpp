#pragma once

#include "copy/loop_nest.hpp"

namespace stridewise::copy_internal {

/// The smallest page size of any supported system.
inline constexpr std::int64_t min_page_bytes = 4096;

/// A load may include gaps, but a gap that holds a whole page may be unmapped or protected. So a
/// load stays within a segment: the span of the axes whose source strides leave no such gap.
class SourceSegments {
 public:
  explicit SourceSegments(const LoopNest& nest) : item_bytes_(nest.item_bytes) {
    LoopList loops = nest.loops;
    sort_by_stride(loops, &Loop::source_stride);
    std::int64_t span = nest.item_bytes;
    for (const Loop& loop : loops) {
      if (std::abs(loop.source_stride) - span >= min_page_bytes) break;
      max_stride_ = std::abs(loop.source_stride);
      span += (loop.extent - 1) * max_stride_;
    }
  }

  bool is_within_segment(const Loop& loop) const {
    return std::abs(loop.source_stride) <= max_stride_;
  }

  /// The byte range that `loops` span within the first iteration's segment.
  ByteRange get_span(std::span<const Loop> loops) const {
    return copy_internal::get_span(select_loops(loops, true), item_bytes_, &Loop::source_stride);
  }

  /// The loops that stay within a segment if `is_within`, otherwise those that step between
  /// segments.
  LoopList select_loops(std::span<const Loop> loops, bool is_within) const {
    LoopList selected;
    for (const Loop& loop : loops) {
      if (is_within_segment(loop) == is_within) selected.push_back(loop);
    }
    return selected;
  }

 private:
  std::int64_t item_bytes_;
  std::int64_t max_stride_ = 0;
};

}  // namespace stridewise::copy_internal
