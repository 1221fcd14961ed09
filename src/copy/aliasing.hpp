#pragma once

// Self-overlap of the destination, and overlap between source and destination. Each is handled by a
// cheap test, then the overlap solver with a budget proportional to the copy's size, then a slow
// fallback that is always correct.

#include "copy/loop_nest.hpp"
#include "copy/tuning.hpp"
#include "stridewise/result.hpp"

namespace stridewise::copy_internal {

/// Returns an error if `destination` maps two indices to one address.
Result<void> check_no_self_overlap(const Layout& destination, const Tuning& tuning);

/// The byte distance from the source's first item to the destination's.
inline std::int64_t get_distance(const LoopNest& nest, const Byte* destination,
                                 const Byte* source) {
  return static_cast<std::int64_t>(
      reinterpret_cast<std::uintptr_t>(destination + nest.destination_offset) -
      reinterpret_cast<std::uintptr_t>(source + nest.source_offset));
}

/// Whether the address ranges of source and destination, from lowest to highest byte, intersect.
inline bool spans_overlap(const LoopNest& nest, const Byte* destination, const Byte* source) {
  const ByteRange destination_span =
      get_span(nest.loops, nest.item_bytes, &Loop::destination_stride);
  const ByteRange source_span = get_span(nest.loops, nest.item_bytes, &Loop::source_stride);
  const std::int64_t shift = get_distance(nest, destination, source);
  return shift + destination_span.begin < source_span.end &&
         source_span.begin < shift + destination_span.end;
}

/// Copies between overlapping spans, as if the whole source were read first.
Result<void> copy_overlapping(const LoopNest& nest, Byte* destination, const Byte* source,
                              unsigned threads, const Tuning& tuning);

}  // namespace stridewise::copy_internal
