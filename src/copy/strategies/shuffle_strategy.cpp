#include "copy/strategies/shuffle_strategy.hpp"

#include <cstring>
#include <format>
#include <numeric>
#include <optional>

#include "copy/strategies/source_segments.hpp"
#include "copy/strategies/workspace.hpp"

namespace stridewise::copy_internal {
namespace {

constexpr std::int64_t max_pattern_items = 1024;
constexpr int max_group_size = 4;

// The search's own cost, in units of one vector load or store: per item or byte that it lists, and
// per LoopSplit that it tries.
constexpr std::int64_t cost_per_entry = 20;
constexpr std::int64_t cost_per_split = 300;

/// A partition of the nest into the pattern's loops, the loop that repeats it, and outer loops.
struct LoopSplit {
  /// In the destination's order, including `steps` iterations of `repeat_loop`.
  LoopList pattern;
  Loop repeat_loop;
  LoopList outer_loops;
  std::int64_t steps;
};

/// Enough iterations to fill windows with little waste, and to span one window of the source.
std::int64_t choose_step_count(const LoopNest& nest, const SourceSegments& segments,
                               std::size_t repeat_index, const ShuffleKernelSet& shuffle_set) {
  const Loop& loop = nest.loops[repeat_index];
  const std::int64_t window = shuffle_set.window_bytes;
  const std::span<const Loop> inner(nest.loops.begin(), repeat_index);
  const std::int64_t written_bytes =
      get_span(inner, nest.item_bytes, &Loop::destination_stride).size();
  const bool is_adjacent =
      loop.destination_stride == written_bytes ||
      (shuffle_set.has_masked_store && loop.destination_stride - written_bytes < window);
  std::int64_t step_multiple = is_adjacent ? window / std::gcd(window, loop.destination_stride) : 1;
  if (step_multiple > 1 && loop.destination_stride > 8 * window / step_multiple) {
    step_multiple = std::max<std::int64_t>(1, 4 * window / loop.destination_stride);
  }
  const std::int64_t missing_bytes = window - segments.get_span(inner).size();
  const std::int64_t min_steps = missing_bytes <= 0 || loop.source_stride == 0
                                     ? 1
                                     : ceil_div(missing_bytes, std::abs(loop.source_stride)) + 1;
  return std::min(ceil_div(min_steps, step_multiple) * step_multiple, loop.extent);
}

/// Puts loops with a small stride on either side innermost, so that both sides have locality.
void sort_by_locality(LoopList& loops) {
  std::ranges::sort(loops, {}, [](const Loop& loop) {
    const std::int64_t read =
        loop.source_stride == 0 ? loop.destination_stride : std::abs(loop.source_stride);
    return std::pair(std::min(read, loop.destination_stride), loop.destination_stride);
  });
}

/// The pattern consists of the loops inside `repeat_index`, and of outer loops that share source
/// cache lines with it, so that each line is read once. If those are long, tiles are faster.
std::optional<LoopSplit> split_loops(const LoopNest& nest, const SourceSegments& segments,
                                     std::size_t repeat_index,
                                     const ShuffleKernelSet& shuffle_set) {
  LoopSplit split = {LoopList(), nest.loops[repeat_index], LoopList(),
                     choose_step_count(nest, segments, repeat_index, shuffle_set)};
  for (std::size_t i = 0; i < repeat_index; ++i) split.pattern.push_back(nest.loops[i]);
  split.pattern.push_back(
      {split.steps, split.repeat_loop.source_stride, split.repeat_loop.destination_stride});
  const std::int64_t item_limit = std::min(
      max_pattern_items, ShufflePattern::max_windows * shuffle_set.window_bytes / nest.item_bytes);
  const std::int64_t repeat_stride = std::abs(split.repeat_loop.source_stride);
  for (const Loop& loop : nest.loops.subspan(repeat_index + 1)) {
    const bool shares_lines =
        loop.source_stride != 0 &&
        std::abs(loop.source_stride) < std::min(repeat_stride, cache_line_bytes);
    if (shares_lines && loop.extent <= item_limit / get_iteration_count(split.pattern)) {
      split.pattern.push_back(loop);
    } else if (shares_lines && repeat_stride > cache_line_bytes) {
      return std::nullopt;
    } else {
      split.outer_loops.push_back(loop);
    }
  }
  if (get_iteration_count(split.pattern) > item_limit) return std::nullopt;
  sort_by_locality(split.outer_loops);
  return split;
}

/// Covers a pattern's destination with windows, and each window group's source with loads.
class PatternBuilder {
 public:
  PatternBuilder(const LoopList& loops, std::int64_t item_bytes, const SourceSegments& segments,
                 const ShuffleKernelSet& shuffle_set)
      : item_bytes_(item_bytes),
        window_bytes_(shuffle_set.window_bytes),
        has_masked_store_(shuffle_set.has_masked_store),
        source_span_(segments.get_span(loops)),
        segment_loops_(segments.select_loops(loops, false)),
        item_count_(compute_offsets(loops, &Loop::source_stride, source_)) {
    compute_offsets(loops, &Loop::destination_stride, destination_);
  }

  /// Returns the window count, or 0 if the pattern cannot be covered.
  int assign_windows() {
    if (source_span_.size() < window_bytes_ ||
        !std::is_sorted(destination_, destination_ + item_count_))
      return 0;
    for (std::int64_t first = 0; first < item_count_;) {
      // Without masked stores, windows must lie within a run of adjacent items.
      std::int64_t end = has_masked_store_ ? item_count_ : first + 1;
      while (end < item_count_ && destination_[end] == destination_[end - 1] + item_bytes_) ++end;
      const ByteRange run = {destination_[first], destination_[end - 1] + item_bytes_};
      if (!has_masked_store_ && run.size() < window_bytes_) return 0;
      for (std::int64_t begin = run.begin; first < end; begin += window_bytes_) {
        if (window_count_ == ShufflePattern::max_windows) return 0;
        begin = has_masked_store_ ? std::max(begin, destination_[first])
                                  : std::min(begin, run.end - window_bytes_);
        windows_[window_count_++] = begin;
        while (first < end && destination_[first] + item_bytes_ <= begin + window_bytes_) ++first;
      }
    }
    return window_count_;
  }

  /// Returns the maximum load count of any group, or a value above `max_load_count` on failure.
  int assign_loads(ShufflePattern& pattern, int group, int max_load_count) const {
    pattern.window_count = static_cast<int>(ceil_div(window_count_, group)) * group;
    if (pattern.window_count > ShufflePattern::max_windows) return max_load_count + 1;
    int loads = 0;
    for (int first = 0; first < window_count_ && loads <= max_load_count; first += group) {
      ByteRequest requests[max_group_size * cache_line_bytes];
      ByteRequest* end = requests;
      for (int i = first; i < first + group; ++i) {
        ShufflePattern::Window& window = pattern.windows[i];
        window.destination = windows_[std::min(i, window_count_ - 1)];
        std::memset(window.load, ShufflePattern::gap, sizeof window.load);
        std::memset(window.byte_index, 0, sizeof window.byte_index);
        end = append_requests(window.destination, i - first, end);
      }
      loads = std::max(loads,
                       assign_group_loads(pattern.windows + first, requests, end, max_load_count));
    }
    return loads;
  }

 private:
  /// A source byte, and the window and byte index in the group that it is copied to.
  struct ByteRequest {
    std::int64_t source;
    int window;
    int byte;
  };

  ByteRequest* append_requests(std::int64_t begin, int window, ByteRequest* next) const {
    const std::int64_t* item =
        std::upper_bound(destination_, destination_ + item_count_, begin - item_bytes_);
    for (; item != destination_ + item_count_ && *item < begin + window_bytes_; ++item) {
      const std::int64_t first = source_[item - destination_];
      const std::int64_t end = std::min(*item + item_bytes_, begin + window_bytes_);
      for (std::int64_t byte = std::max(*item, begin); byte < end; ++byte) {
        *next++ = {first + (byte - *item), window, static_cast<int>(byte - begin)};
      }
    }
    return next;
  }

  /// Each load starts at the lowest unassigned byte, or ends at the end of that byte's segment.
  int assign_group_loads(ShufflePattern::Window* group, ByteRequest* begin, ByteRequest* end,
                         int max_load_count) const {
    std::int64_t lowest = std::ranges::min_element(begin, end, {}, &ByteRequest::source)->source;
    int loads = 0;
    for (; begin != end; ++loads) {
      if (loads == max_load_count) return loads + 1;
      const std::int64_t load = std::min(lowest, get_segment_end(lowest) - window_bytes_);
      lowest = INT64_MAX;
      std::fill(group->source + loads, std::end(group->source), load);
      ByteRequest* unassigned = begin;
      for (const ByteRequest request : std::span(begin, end)) {
        if (request.source < load + window_bytes_) {
          group[request.window].load[request.byte] = static_cast<Byte>(loads);
          group[request.window].byte_index[request.byte] = static_cast<Byte>(request.source - load);
        } else {
          lowest = std::min(lowest, request.source);
          *unassigned++ = request;
        }
      }
      end = unassigned;
    }
    return loads;
  }

  /// The highest end of a segment that starts at or before the byte at `offset`.
  std::int64_t get_segment_end(std::int64_t offset) const {
    std::int64_t end = INT64_MIN;
    for_each_iteration(segment_loops_, std::int64_t{0}, std::int64_t{0},
                       [&](auto, std::int64_t first) {
                         if (first + source_span_.begin <= offset)
                           end = std::max(end, first + source_span_.end);
                       });
    return end;
  }

  std::int64_t source_[max_pattern_items];
  std::int64_t destination_[max_pattern_items];
  std::int64_t windows_[ShufflePattern::max_windows];
  int window_count_ = 0;
  std::int64_t item_bytes_;
  std::int64_t window_bytes_;
  bool has_masked_store_;
  /// The pattern's first source segment, and the loops that step to its other segments.
  ByteRange source_span_;
  LoopList segment_loops_;
  std::int64_t item_count_;
};

struct Candidate {
  Candidate(const LoopList& loops, std::int64_t item_bytes, const SourceSegments& segments,
            const ShuffleKernelSet& shuffle_set)
      : builder(loops, item_bytes, segments, shuffle_set) {}

  PatternBuilder builder;
  ShufflePattern pattern;
};

bool is_lane_aligned(const LoopNest& nest, std::int64_t lane) {
  return nest.item_bytes % lane == 0 && std::ranges::all_of(nest.loops, [&](const Loop& loop) {
           return loop.source_stride % lane == 0 && loop.destination_stride % lane == 0;
         });
}

/// The cost per cache line of groups of `shape`, in the units of `get_move_cost`.
double estimate_cost(GroupShape shape, int windows, const LoopSplit& split, std::int64_t item_bytes,
                     const ShuffleKernelSet& shuffle_set) {
  // A wide access usually spans two cache lines.
  const std::int64_t size = shuffle_set.window_bytes;
  const double access_cost = size == cache_line_bytes ? 2 : size > block_bytes ? 1.5 : 1;
  const double lookup_cost = shuffle_set.lane_bytes == 1 ? 0.5 : 1.5;
  const double group =
      access_cost * (shape.loads + shape.windows) + lookup_cost * shape.loads * shape.windows;
  // Starting a row costs about half a repeat, and starting a group's pass about three repeats.
  const auto groups = static_cast<double>(ceil_div(windows, shape.windows));
  const auto repeats_per_row = static_cast<double>(ceil_div(split.repeat_loop.extent, split.steps));
  const double repeats_per_pass =
      repeats_per_row * static_cast<double>(split.outer_loops.get_or_unit(0).extent);
  const double pass_overhead =
      groups > 1 ? std::max(3 / repeats_per_pass, 0.3) : 3 / repeats_per_pass;
  const std::int64_t row_bytes =
      get_iteration_count(split.pattern) / split.steps * item_bytes * split.repeat_loop.extent;
  const double lines = static_cast<double>(row_bytes) / cache_line_bytes;
  return group * groups * (repeats_per_row * (1 + pass_overhead) + 0.5) / lines;
}

/// The group size that divides `windows` with the least waste.
int choose_group_size(int windows) {
  if (windows <= max_group_size) return windows;
  return windows % 4 == 0 || (windows % 3 != 0 && windows > 6) ? 4 : 3;
}

}  // namespace

struct ShuffleStrategy::Search {
  void try_split(const LoopSplit& split, const ShuffleKernelSet& shuffle_set) {
    const auto get_cost = [&](GroupShape shape, int windows) {
      return estimate_cost(shape, windows, split, item_bytes, shuffle_set);
    };
    const auto min_window_count =
        ceil_div(get_iteration_count(split.pattern) * item_bytes, shuffle_set.window_bytes);
    if (get_cost({1, 1}, static_cast<int>(min_window_count)) >= best_cost) return;
    const std::int64_t items = get_iteration_count(split.pattern);
    if (!consume_budget(cost_per_entry * items)) return;
    auto& [builder, pattern] =
        workspace.emplace<Candidate>(split.pattern, item_bytes, segments, shuffle_set);
    const int windows = builder.assign_windows();
    if (windows == 0) return;

    for (int group = choose_group_size(windows); group > 0; group = group > 1 ? 1 : 0) {
      const auto is_cheaper = [&](std::size_t i) {
        return group_shapes[i].windows == group && shuffle_set.kernels[i] &&
               get_cost(group_shapes[i], windows) < best_cost;
      };
      int max_load_count = 0;
      for (std::size_t i = 0; i < group_shapes.size(); ++i) {
        if (is_cheaper(i)) max_load_count = group_shapes[i].loads;
      }
      if (max_load_count == 0 || !consume_budget(cost_per_entry * items * item_bytes)) continue;
      const int loads = builder.assign_loads(pattern, group, max_load_count);
      for (std::size_t i = 0; i < group_shapes.size(); ++i) {
        if (group_shapes[i].loads < loads || !is_cheaper(i)) continue;
        best_cost = get_cost(group_shapes[i], windows);
        best.kernel_ = shuffle_set.kernels[i];
        best.shape_ = group_shapes[i];
        best.window_bytes_ = shuffle_set.window_bytes;
        best.repeat_loop_ = split.repeat_loop;
        best.outer_loops_ = split.outer_loops;
        best.pattern_.steps = split.steps;
        best.pattern_.window_count = pattern.window_count;
        std::copy_n(pattern.windows, pattern.window_count, best.pattern_.windows);
      }
    }
  }

  /// Charges `accesses` loads and stores to the search. Returns false if the total would exceed
  /// `search_percent` of the copy's best cost so far.
  bool consume_budget(std::int64_t accesses) {
    const double new_consumed = consumed + static_cast<double>(accesses);
    if (100 * new_consumed > best_cost * lines * search_percent) return false;
    consumed = new_consumed;
    return true;
  }

  Search(ShuffleStrategy& result, const LoopNest& nest, const Tuning& tuning, double cost)
      : best(result),
        segments(nest),
        item_bytes(nest.item_bytes),
        lines(static_cast<double>(get_byte_count(nest)) / cache_line_bytes),
        search_percent(static_cast<double>(tuning.search_percent)),
        best_cost(cost) {}

  ShuffleStrategy& best;
  SourceSegments segments;
  std::int64_t item_bytes;
  double lines;
  double search_percent;
  double best_cost;
  double consumed = 0;
  Workspace workspace;
};

bool ShuffleStrategy::find_pattern(const LoopNest& nest, const MemoryAccessPolicy& policy,
                                   const Kernels& kernels, const Tuning& tuning, double best_cost) {
  // At this cost the copy is bound by cache bandwidth, so a cheaper pattern gains nothing.
  constexpr double memory_bound_cost = 7;
  Search search(*this, nest, tuning, best_cost);
  if (!search.workspace.is_valid()) return false;
  pattern_.should_prefetch = policy.should_prefetch;
  for (const ShuffleKernelSet& shuffle_set : kernels.shuffle_sets) {
    if (shuffle_set.window_bytes == 0 || !is_lane_aligned(nest, shuffle_set.lane_bytes)) continue;
    for (std::size_t repeat_index = 0; repeat_index < nest.loops.size(); ++repeat_index) {
      if (get_iteration_count({nest.loops.begin(), repeat_index}) > max_pattern_items ||
          !search.consume_budget(cost_per_split))
        break;
      if (const auto split = split_loops(nest, search.segments, repeat_index, shuffle_set))
        search.try_split(*split, shuffle_set);
      if (kernel_ && search.best_cost <= memory_bound_cost) return true;
    }
  }
  return kernel_ != nullptr;
}

void ShuffleStrategy::run(const LoopNest& /*nest*/, Byte* destination, const Byte* source) const {
  kernel_(destination, source, pattern_, repeat_loop_, outer_loops_);
}

std::string ShuffleStrategy::describe(const LoopNest& /*nest*/) const {
  return std::format("{}shuffle along {} in steps of {}, by {} loads and {} stores of {} bytes",
                     format_outer_loops(outer_loops_), to_string({&repeat_loop_, 1}),
                     pattern_.steps, pattern_.window_count / shape_.windows * shape_.loads,
                     pattern_.window_count, window_bytes_);
}

}  // namespace stridewise::copy_internal
