#include "copy/aliasing.hpp"

#include <cstdlib>
#include <cstring>
#include <format>
#include <memory>

#include "copy/parallel.hpp"
#include "copy/tuning.hpp"
#include "core/errors.hpp"
#include "stridewise/overlap.hpp"

namespace stridewise::copy_internal {
namespace {

// The work that each fallback does in the time of one solver step.
constexpr std::int64_t bitmap_items_per_step = 16;
constexpr std::int64_t temporary_bytes_per_step = 64;

// Enough for the solver's cheap tests, and about the cost of one allocation.
constexpr std::int64_t min_solver_steps = 64;

WorkBudget make_budget(std::int64_t work, std::int64_t work_per_step) {
  return {min_solver_steps + work / work_per_step};
}

using Allocation = std::unique_ptr<Byte[], decltype([](Byte* bytes) { std::free(bytes); })>;

Error make_allocation_error(std::string_view purpose, std::int64_t bytes) {
  return {ErrorCode::out_of_memory,
          std::format("copy: cannot allocate {} bytes for {}", bytes, purpose)};
}

Result<bool> has_self_overlap_by_bitmap(const Layout& layout) {
  const LoopNest nest = make_loop_nest(layout, layout, 1);
  const std::int64_t bytes =
      get_span(nest.loops, nest.item_bytes, &Loop::destination_stride).size() / 8 + 1;
  // calloc's pages use no memory until they are touched, which suits a sparse layout.
  const Allocation bitmap(static_cast<Byte*>(std::calloc(bytes, 1)));
  if (!bitmap) return make_allocation_error("the destination's address bitmap", bytes);
  int repeated_bits = 0;
  for_each_iteration(nest.loops, std::int64_t{0}, std::int64_t{0}, [&](std::int64_t first, auto) {
    for (std::int64_t address = first; address < first + nest.item_bytes; ++address) {
      const auto bit = static_cast<Byte>(1 << (address & 7));
      repeated_bits |= bitmap[address >> 3] & bit;
      bitmap[address >> 3] |= bit;
    }
  });
  return repeated_bits != 0;
}

Result<bool> has_self_overlap(const Layout& layout, const Tuning& tuning) {
  const std::int64_t count = layout.element_count();
  // More elements than addresses. After this test, the span bounds the bitmap's cost.
  if (count > layout.required_size() - *layout.lowest_address()) return true;
  if (tuning.use_solver) {
    const Answer answer =
        find_self_overlap(layout, make_budget(count, bitmap_items_per_step)).answer;
    if (answer != Answer::undecided) return answer == Answer::yes;
  }
  return has_self_overlap_by_bitmap(layout);
}

/// One side as a layout of 1-byte items, so that the distance between the sides need not be a
/// multiple of the item size. Every extent is above 1, so the extra axis does not exceed
/// `max_rank`.
Result<Layout> make_byte_layout(const LoopNest& nest, StrideMember side, std::int64_t offset) {
  Dims extents = {nest.item_bytes};
  Dims strides = {1};
  for (const Loop& loop : nest.loops) {
    extents.push_back(loop.extent);
    strides.push_back(loop.*side);
  }
  return Layout::strided(extents, strides, offset);
}

bool is_provably_disjoint(const LoopNest& nest, std::int64_t shift) {
  const std::int64_t origin =
      std::min(shift, get_span(nest.loops, nest.item_bytes, &Loop::source_stride).begin);
  const Result<Layout> source_bytes = make_byte_layout(nest, &Loop::source_stride, -origin);
  const Result<Layout> destination_bytes =
      make_byte_layout(nest, &Loop::destination_stride, shift - origin);
  if (!source_bytes || !destination_bytes) return false;
  const Result<Overlap> overlap =
      find_overlap(*source_bytes, 1, *destination_bytes, 1,
                   make_budget(get_byte_count(nest), temporary_bytes_per_step));
  return overlap && overlap->answer == Answer::no;
}

/// Two copies through a dense temporary buffer, which stores a broadcast item only once.
struct BufferedCopy {
  explicit BufferedCopy(const LoopNest& nest)
      : to_temporary(nest), from_temporary(nest), bytes(nest.item_bytes) {
    to_temporary.destination_offset = from_temporary.source_offset = 0;
    for (std::size_t i = 0; i < nest.loops.size(); ++i) {
      if (nest.loops[i].source_stride == 0) {
        to_temporary.loops[i].extent = 1;
      } else {
        to_temporary.loops[i].destination_stride = from_temporary.loops[i].source_stride = bytes;
        bytes *= nest.loops[i].extent;
      }
    }
    merge_loops(to_temporary);
    merge_loops(from_temporary);
  }

  void run(Byte* destination, Byte* temporary, const Byte* source, unsigned threads,
           const Tuning& tuning) const {
    copy_disjoint(to_temporary, temporary, source, threads, tuning);
    copy_disjoint(from_temporary, destination, temporary, threads, tuning);
  }

  LoopNest to_temporary;
  LoopNest from_temporary;
  std::int64_t bytes;
};

}  // namespace

Result<void> check_no_self_overlap(const Layout& destination, const Tuning& tuning) {
  const Result<bool> overlaps = has_self_overlap(destination, tuning);
  if (!overlaps) return overlaps.error();
  if (!*overlaps) return {};
  return errors::destination_self_overlap(destination.extents(), destination.strides(),
                                          destination.offset());
}

Result<void> copy_overlapping(const LoopNest& nest, Byte* destination, const Byte* source,
                              unsigned threads, const Tuning& tuning) {
  const std::int64_t shift = get_distance(nest, destination, source);
  const auto has_equal_strides = [](const Loop& loop) {
    return loop.source_stride == loop.destination_stride;
  };
  if (shift == 0 && std::ranges::all_of(nest.loops, has_equal_strides)) return {};
  if (nest.loops.empty()) {
    std::memmove(destination + nest.destination_offset, source + nest.source_offset,
                 nest.item_bytes);
    return {};
  }

  const BufferedCopy buffered(nest);
  if (buffered.bytes <=
      std::min(tuning.stack_temporary_bytes, default_tuning.stack_temporary_bytes)) {
    Byte temporary[default_tuning.stack_temporary_bytes];
    buffered.run(destination, temporary, source, threads, tuning);
  } else if (tuning.use_solver && is_provably_disjoint(nest, shift)) {
    // One thread: kernels may read the source's gaps, which here belong to the destination.
    copy_disjoint(nest, destination, source, 1, tuning);
  } else {
    const Allocation temporary(static_cast<Byte*>(std::malloc(buffered.bytes)));
    if (!temporary)
      return make_allocation_error("a temporary buffer for an overlapping copy", buffered.bytes);
    buffered.run(destination, temporary.get(), source, threads, tuning);
  }
  return {};
}

}  // namespace stridewise::copy_internal
