#pragma once

// A copy as a loop nest with byte strides, and the passes that simplify it. They are inline,
// because they take most of a tiny copy's time.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>

#include "stridewise/layout.hpp"

namespace stridewise::copy_internal {

using Byte = std::uint8_t;

constexpr std::int64_t ceil_div(std::int64_t count, std::int64_t size) {
  return count / size + (count % size != 0 ? 1 : 0);
}

/// One loop. The strides are in bytes.
struct Loop {
  std::int64_t extent;
  std::int64_t source_stride;
  std::int64_t destination_stride;
};

/// Selects a loop's source or destination stride.
using StrideMember = std::int64_t Loop::*;

inline constexpr Loop unit_loop = {1, 0, 0};

/// Loops, innermost first. Unlike InlineVector it never allocates or zeroes its storage.
class LoopList {
 public:
  LoopList() {}  // Not defaulted: value-initialization would then clear the whole array.
  LoopList(const LoopList& other) { *this = other; }
  LoopList& operator=(const LoopList& other) {
    size_ = other.size_;
    if (this != &other) std::copy_n(other.loops_, size_, loops_);
    return *this;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Loop* begin() { return loops_; }
  Loop* end() { return loops_ + size_; }
  const Loop* begin() const { return loops_; }
  const Loop* end() const { return loops_ + size_; }
  Loop& operator[](std::size_t i) { return loops_[i]; }
  const Loop& operator[](std::size_t i) const { return loops_[i]; }
  const Loop& get_or_unit(std::size_t i) const { return i < size_ ? loops_[i] : unit_loop; }
  std::span<const Loop> subspan(std::size_t first) const {
    return {loops_ + std::min(first, size_), end()};
  }

  void push_back(const Loop& loop) { loops_[size_++] = loop; }
  void truncate(std::size_t size) { size_ = size; }
  Loop remove(std::size_t i) {
    const Loop removed = loops_[i];
    for (--size_; i < size_; ++i) std::swap(loops_[i], loops_[i + 1]);
    return removed;
  }

 private:
  std::size_t size_ = 0;
  Loop loops_[max_rank];
};

/// Each iteration copies `item_bytes` bytes from the source to the destination.
struct LoopNest {
  std::int64_t item_bytes;
  std::int64_t source_offset;
  std::int64_t destination_offset;
  LoopList loops;
};

/// "(extents):(source strides)->(destination strides)", outermost first like a layout.
std::string to_string(std::span<const Loop> loops);

/// The prefix of a plan's description for the loops around its kernel; empty if there are none.
inline std::string format_outer_loops(std::span<const Loop> outer_loops) {
  return outer_loops.empty() ? "" : "for " + to_string(outer_loops) + ", ";
}

/// The bytes [begin, end).
struct ByteRange {
  std::int64_t begin;
  std::int64_t end;
  std::int64_t size() const { return end - begin; }
};

/// The bytes that the items span on one side, relative to the first iteration's address.
inline ByteRange get_span(std::span<const Loop> loops, std::int64_t item_bytes, StrideMember side) {
  ByteRange range = {0, item_bytes};
  for (const Loop& loop : loops) {
    const std::int64_t last_offset = (loop.extent - 1) * loop.*side;
    range.begin += std::min<std::int64_t>(last_offset, 0);
    range.end += std::max<std::int64_t>(last_offset, 0);
  }
  return range;
}

inline std::int64_t get_iteration_count(std::span<const Loop> loops) {
  std::int64_t count = 1;
  for (const Loop& loop : loops) count *= loop.extent;
  return count;
}

/// Cannot overflow once the destination is known to have no self-overlap.
inline std::int64_t get_byte_count(const LoopNest& nest) {
  return nest.item_bytes * get_iteration_count(nest.loops);
}

/// Whether each loop's destination stride is at least the span of the loops inside it. That is
/// sufficient, but not necessary, for no self-overlap.
inline bool is_destination_non_overlapping(const LoopNest& nest) {
  std::int64_t span_bytes = nest.item_bytes;
  for (const Loop& loop : nest.loops) {
    if (loop.destination_stride < span_bytes) return false;
    span_bytes += (loop.extent - 1) * loop.destination_stride;
  }
  return true;
}

/// The size of the destination's innermost contiguous run.
inline std::int64_t get_contiguous_bytes(const LoopNest& nest) {
  std::int64_t run_bytes = nest.item_bytes;
  for (const Loop& loop : nest.loops) {
    if (loop.destination_stride == run_bytes) run_bytes *= loop.extent;
  }
  return run_bytes;
}

/// Whether `outer`'s stride equals `inner`'s extent times its stride. The product may exceed 2^63,
/// but both loops lie within one span, so the operands differ by less than 2^64 and the comparison
/// modulo 2^64 is exact.
inline bool can_merge(const Loop& inner, const Loop& outer, StrideMember side) {
  return static_cast<std::uint64_t>(inner.extent) * static_cast<std::uint64_t>(inner.*side) ==
         static_cast<std::uint64_t>(outer.*side);
}

/// Runs the loop backwards on both sides, which copies the same bytes.
inline void reverse_loop(Loop& loop, LoopNest& nest) {
  nest.source_offset += (loop.extent - 1) * loop.source_stride;
  nest.destination_offset += (loop.extent - 1) * loop.destination_stride;
  loop.source_stride = -loop.source_stride;
  loop.destination_stride = -loop.destination_stride;
}

/// Sorts by the magnitude of one side's strides, smallest first.
inline void sort_by_stride(LoopList& loops, StrideMember side) {
  for (std::size_t next = 1; next < loops.size(); ++next) {
    for (std::size_t i = next; i > 0 && std::abs(loops[i].*side) < std::abs(loops[i - 1].*side);
         --i) {
      std::swap(loops[i], loops[i - 1]);
    }
  }
}

/// Appends an outer loop, merging it into the item or the last loop where the strides allow.
inline void append_and_merge(LoopNest& nest, std::int64_t extent, std::int64_t source_stride,
                             std::int64_t destination_stride) {
  LoopList& loops = nest.loops;
  const Loop loop = {extent, source_stride, destination_stride};
  if (loops.empty()) {
    if (source_stride == nest.item_bytes && destination_stride == nest.item_bytes) {
      nest.item_bytes *= extent;
      return;
    }
  } else if (Loop& last = loops[loops.size() - 1];
             can_merge(last, loop, &Loop::source_stride) &&
             can_merge(last, loop, &Loop::destination_stride)) {
    last.extent *= extent;
    return;
  }
  loops.push_back(loop);
}

/// Drops loops of extent 1, folds a run that is contiguous on both sides into the item, and merges
/// adjacent loops.
inline void merge_loops(LoopNest& nest) {
  const std::span<const Loop> unmerged = nest.loops;
  nest.loops.truncate(0);
  for (const auto [extent, source_stride, destination_stride] : unmerged) {
    if (extent != 1) append_and_merge(nest, extent, source_stride, destination_stride);
  }
}

/// The simplest nest for two non-empty layouts of one shape whose sizes in bytes fit an int64:
/// every extent is above 1, and the destination's strides ascend from 0 or more.
[[gnu::always_inline]] inline LoopNest make_loop_nest(const Layout& destination,
                                                      const Layout& source,
                                                      std::int64_t item_size) {
  LoopNest nest = {item_size, source.offset() * item_size, destination.offset() * item_size,
                   LoopList()};
  const std::int64_t* extents = source.extents().data();
  const std::int64_t* source_strides = source.strides().data();
  const std::int64_t* destination_strides = destination.strides().data();
  std::int64_t previous = 0;
  bool is_sorted = true;
  for (std::size_t i = source.rank(); i-- > 0;) {
    if (extents[i] == 1) continue;  // The strides of a unit axis are arbitrary.
    Loop loop = {extents[i], source_strides[i] * item_size, destination_strides[i] * item_size};
    if (loop.destination_stride < 0) reverse_loop(loop, nest);
    is_sorted &= std::exchange(previous, loop.destination_stride) <= loop.destination_stride;
    append_and_merge(nest, loop.extent, loop.source_stride, loop.destination_stride);
  }
  // Most destinations are already sorted, and need no second pass.
  if (!is_sorted) {
    sort_by_stride(nest.loops, &Loop::destination_stride);
    merge_loops(nest);
  }
  return nest;
}

/// Writes one side's offset for each iteration, the first loop fastest. Returns the count.
inline std::int64_t compute_offsets(std::span<const Loop> loops, StrideMember side,
                                    std::int64_t* offsets) {
  std::int64_t count = 1;
  offsets[0] = 0;
  for (const Loop& loop : loops) {
    const std::int64_t stride = loop.*side;
    const std::int64_t extent = loop.extent;
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t first = offsets[i];
      for (std::int64_t step = 1; step < extent; ++step) {
        offsets[step * count + i] = first + step * stride;
      }
    }
    count *= extent;
  }
  return count;
}

/// Iterates over the multi-index of a list of loops.
class MultiIndexIterator {
 public:
  explicit MultiIndexIterator(std::span<const Loop> loops) : loops_(loops) {
    for (std::size_t i = 0; i < loops.size(); ++i) steps_left_[i] = loops[i].extent - 1;
  }

  /// Advances two pointers or offsets to the next iteration. Returns false after the last.
  [[gnu::always_inline]] bool advance(auto& destination, auto& source) {
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      const Loop& loop = loops_[i];
      if (steps_left_[i] != 0) {
        --steps_left_[i];
        destination += loop.destination_stride;
        source += loop.source_stride;
        return true;
      }
      steps_left_[i] = loop.extent - 1;
      destination -= steps_left_[i] * loop.destination_stride;
      source -= steps_left_[i] * loop.source_stride;
    }
    return false;
  }

 private:
  std::span<const Loop> loops_;
  std::int64_t steps_left_[max_rank];
};

/// Calls `visit(destination, source)` for each iteration.
void for_each_iteration(std::span<const Loop> loops, auto destination, auto source, auto visit) {
  MultiIndexIterator iterator(loops);
  do {
    visit(destination, source);
  } while (iterator.advance(destination, source));
}

}  // namespace stridewise::copy_internal
