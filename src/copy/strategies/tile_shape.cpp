#include "copy/strategies/tile_shape.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "copy/prefetch.hpp"

namespace stridewise::copy_internal {
namespace {

/// Indices into the nest's loops.
struct LoopIndices {
  void push_back(std::size_t loop) { loops[size++] = static_cast<std::uint8_t>(loop); }
  const std::uint8_t* begin() const { return loops.data(); }
  const std::uint8_t* end() const { return loops.data() + size; }

  std::array<std::uint8_t, max_rank> loops = {};
  std::size_t size = 0;
};

/// The loops with a nonzero stride on one side, smallest magnitude first.
LoopIndices get_stride_order(const LoopList& loops, StrideMember side) {
  LoopIndices order;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (loops[i].*side != 0) order.push_back(i);
  }
  const auto key = [&](std::uint8_t i) { return std::pair(std::abs(loops[i].*side), i); };
  std::ranges::sort(std::span(order.loops).first(order.size), {}, key);
  return order;
}

/// A shape with destination runs of about `written_items` and source runs of about `read_items`.
struct CandidateShape {
  CandidateShape(const LoopNest& nest, const LoopIndices& by_destination,
                 const LoopIndices& by_source, std::int64_t written_items,
                 std::int64_t read_items) {
    std::fill_n(extents.begin(), nest.loops.size(), 1);
    const LoopIndices written = extend(nest, by_destination, written_items);
    const LoopIndices read = extend(nest, by_source, read_items);
    assign_dimensions(written, read);
  }

  /// Grows `extents` until one side has a run of about `items`. Returns the loops of that run.
  LoopIndices extend(const LoopNest& nest, const LoopIndices& order, std::int64_t items) {
    LoopIndices run;
    std::int64_t run_items = 1;
    for (const std::size_t i : order) {
      if (3 * run_items > 2 * items) break;
      const std::int64_t full_extent = nest.loops[i].extent;
      const std::int64_t requested = ceil_div(items, run_items);
      // Equal pieces, rounded up to whole cache lines unless that makes them much longer.
      std::int64_t extent_multiple =
          cache_line_bytes / std::gcd(cache_line_bytes, run_items * nest.item_bytes);
      if (extent_multiple > 2 * requested) extent_multiple = 1;
      const std::int64_t piece_count =
          std::max<std::int64_t>(1, (full_extent - requested / 2) / requested + 1);
      const std::int64_t piece_extent =
          ceil_div(ceil_div(full_extent, piece_count), extent_multiple) * extent_multiple;
      extents[i] = std::max(extents[i], std::min(piece_extent, full_extent));
      run_items *= extents[i];
      run.push_back(i);
      if (extents[i] < full_extent) break;
    }
    return run;
  }

  /// Assigns each run's loops to its dimension. The smaller dimension picks first, so that both
  /// start with contiguous runs if they share loops. A partial loop is always the last of its run,
  /// and so of its dimension.
  void assign_dimensions(const LoopIndices& written, const LoopIndices& read) {
    const std::uint8_t* next_written = written.begin();
    const std::uint8_t* next_read = read.begin();
    while (next_written != written.end() || next_read != read.end()) {
      const bool is_writing = next_read == read.end() ||
                              (next_written != written.end() && writing_count <= reading_count);
      const std::size_t i = is_writing ? *next_written++ : *next_read++;
      if (std::exchange(is_assigned[i], true)) continue;
      (is_writing ? writing : reading).push_back(i);
      (is_writing ? writing_count : reading_count) *= extents[i];
    }
  }

  bool fits(std::int64_t max_items) const {
    return std::max(writing_count, reading_count) <= TileDimension::max_items &&
           writing_count * reading_count <= max_items;
  }

  std::array<std::int64_t, max_rank> extents;
  std::array<bool, max_rank> is_assigned = {};
  LoopIndices writing;
  LoopIndices reading;
  std::int64_t writing_count = 1;
  std::int64_t reading_count = 1;
};

CandidateShape find_largest_shape(const LoopNest& nest, std::int64_t max_items,
                                  std::int64_t aspect_ratio) {
  const LoopIndices by_destination = get_stride_order(nest.loops, &Loop::destination_stride);
  const LoopIndices by_source = get_stride_order(nest.loops, &Loop::source_stride);
  const auto make_candidate = [&](std::int64_t written, std::int64_t read) {
    return CandidateShape(nest, by_destination, by_source, written, read);
  };
  // Exact if the two runs share no loop; otherwise they can be longer.
  const std::int64_t square_items = max_items / aspect_ratio;
  auto written = static_cast<std::int64_t>(std::sqrt(static_cast<double>(square_items)));
  written = std::max(written, std::min(max_items, 2 * cache_line_bytes / nest.item_bytes));
  CandidateShape best = make_candidate(written, written * aspect_ratio);
  if (!best.fits(max_items)) {
    // Short runs cost less in the source, where they can be prefetched.
    for (std::int64_t read = written * aspect_ratio; !best.fits(max_items);
         best = make_candidate(written, read)) {
      std::int64_t& shortened = 2 * read > written * aspect_ratio ? read : written;
      shortened = shortened * 3 / 4;
    }
    return best;
  }
  const std::int64_t target_items = std::min(get_iteration_count(nest.loops), max_items / 2 + 1);
  while (best.writing_count * best.reading_count < target_items && written < max_items) {
    written += written / 2 + 1;
    const CandidateShape larger = make_candidate(written, written * aspect_ratio);
    if (!larger.fits(max_items)) break;
    best = larger;
  }
  return best;
}

TileDimension make_dimension(const LoopNest& nest, const CandidateShape& candidate,
                             const LoopIndices& loops) {
  TileDimension dimension;
  for (const std::size_t i : loops) {
    dimension.loops.push_back(
        {candidate.extents[i], nest.loops[i].source_stride, nest.loops[i].destination_stride});
    dimension.full_extent = nest.loops[i].extent;
  }
  if (dimension.loops.empty()) dimension.loops.push_back(unit_loop);
  return dimension;
}

}  // namespace

LoopList TileShape::get_loops() const {
  LoopList all_loops;
  for (const TileDimension* dimension : {&writing, &reading}) {
    for (const Loop& loop : dimension->loops) {
      if (loop.extent > 1 || dimension->is_partial()) all_loops.push_back(loop);
    }
  }
  return all_loops;
}

TileShape::TileShape(const LoopNest& nest, std::int64_t max_bytes, std::int64_t aspect_ratio) {
  const CandidateShape candidate = find_largest_shape(
      nest, std::max<std::int64_t>(max_bytes / nest.item_bytes, 1), aspect_ratio);
  LoopNest oriented = nest;
  for (const std::size_t i : candidate.reading) {
    if (oriented.loops[i].source_stride < 0) reverse_loop(oriented.loops[i], oriented);
  }
  source_offset = oriented.source_offset - nest.source_offset;
  destination_offset = oriented.destination_offset - nest.destination_offset;
  reading = make_dimension(oriented, candidate, candidate.reading);
  writing = make_dimension(oriented, candidate, candidate.writing);
  for (std::size_t i = 0; i < nest.loops.size(); ++i) {
    if (!candidate.is_assigned[i]) outer_loops.push_back(nest.loops[i]);
  }
}

}  // namespace stridewise::copy_internal
