#include "oracle/views/cases/operands.hpp"

#include <algorithm>
#include <cstdlib>

#include "generate/numbers.hpp"
#include "generate/step_fields.hpp"
#include "oracle/views/cases/adapt.hpp"

namespace stridewise::oracle {
namespace {

/// A row-major block of storage, and the steps that make the view of it.
struct ViewRecipe {
  Dims storage;
  Chain steps = {};
};

struct Spacing {
  std::int64_t step = 1;     ///< 0 for a broadcast.
  std::int64_t padding = 0;  ///< One item of it may come first.
};

Dims generate_order(ChoiceSource& choices, LayoutPattern pattern, std::size_t rank) {
  if (pattern == LayoutPattern::mixed) return generate_permutation(choices, rank);
  Dims order = identity_permutation(rank);
  if (rank < 2) return order;
  if (pattern == LayoutPattern::transposed) std::ranges::reverse(order);
  if (pattern == LayoutPattern::swapped) std::swap(order[rank - 1], order[rank - 2]);
  if (pattern == LayoutPattern::rotated) std::ranges::rotate(order, order.begin() + 1);
  if (pattern == LayoutPattern::planar) std::ranges::rotate(order, order.end() - 1);
  return order;
}

/// `is_first` and `is_last` refer to the memory order of the axes.
Spacing generate_spacing(ChoiceSource& choices, LayoutPattern pattern, bool is_first, bool is_last,
                         std::size_t rank) {
  if (pattern == LayoutPattern::mixed && choices.next_index(rank + 1) < 2) {
    return {choices.pick<std::int64_t>({1, 2, -1, -2, 3}), choices.next_in_range(0, 2)};
  }
  if (pattern == LayoutPattern::padded && is_last) return {1, choices.next_in_range(1, 3)};
  if (is_last ? pattern == LayoutPattern::stepped
              : is_first && pattern == LayoutPattern::stepped_outside)
    return {2, 1};
  if (is_last ? pattern == LayoutPattern::reversed
              : is_first && pattern == LayoutPattern::reversed_outside)
    return {-1};
  if (is_last ? pattern == LayoutPattern::broadcast
              : is_first && pattern == LayoutPattern::broadcast_outside)
    return {0};
  return {};
}

ViewRecipe generate_recipe(ChoiceSource& choices, LayoutPattern pattern, LayoutPattern gaps,
                           const Dims& extents) {
  const std::size_t rank = extents.size();
  const Dims order = generate_order(choices, pattern, rank);
  ViewRecipe result{Dims(rank)};
  Dims storage_axes(rank);
  for (std::size_t i = 0; i < rank; ++i) storage_axes[order[i]] = static_cast<std::int64_t>(i);
  if (!std::ranges::is_sorted(order)) result.steps.emplace_back(permute(storage_axes));

  std::int64_t last = std::ssize(order) - 1;  // Unit axes that only pad the rank do not count.
  while (last > 0 && extents[order[last]] == 1) --last;
  bool has_broadcast = false;
  for (std::int64_t axis = 0; axis < std::ssize(extents); ++axis) {
    const std::int64_t index = storage_axes[axis];
    const auto [step, padding] = generate_spacing(
        choices, pattern < LayoutPattern::padded ? gaps : pattern, index == 0, index == last, rank);
    const std::int64_t span = (extents[axis] - 1) * std::abs(step) + 1;
    const std::int64_t leading_padding = step > 0 && padding > 0 ? choices.next_in_range(0, 1) : 0;
    result.storage[index] = span + padding;
    if (step == 0) {
      has_broadcast = true;
    } else if (step < 0) {
      result.steps.emplace_back(slice(axis, {.start = span - 1, .step = step}));
    } else if (step > 1 || padding > 0) {
      result.steps.emplace_back(slice(axis, {leading_padding, leading_padding + span, step}));
    }
  }
  if (has_broadcast) result.steps.emplace_back(broadcast_to(extents));
  return result;
}

Chain concatenate(Chain first, const Chain& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The view as one `as_strided`, with its storage at `start`.
Chain build_with_strides(const ViewRecipe& recipe, std::int64_t start) {
  ChainTrace trace(reference::Layout::row_major(recipe.storage).value(), 1);
  for (const Step& step : recipe.steps) trace.push_step(step, Capabilities::full());
  const reference::Layout& layout = trace.layout();
  return {as_strided(layout.extents(), layout.strides(), layout.offset() + start)};
}

/// The view from a run of a flat base.
Chain build_from_flat_range(const ViewRecipe& recipe, std::int64_t start) {
  const Range run = {start, start + volume(recipe.storage)};
  return concatenate({slice(0, run), view(recipe.storage)}, recipe.steps);
}

/// The view from a block of a base of the same rank, `start` rows down.
Chain build_from_block(const ViewRecipe& recipe, std::int64_t start, const Dims& base) {
  Chain slices;
  for (std::int64_t axis = 0; axis < std::ssize(base); ++axis, start = 0) {
    const std::int64_t extent = recipe.storage[axis];
    if (extent != base[axis]) slices.emplace_back(slice(axis, {start, start + extent}));
  }
  return concatenate(std::move(slices), recipe.steps);
}

enum class ViewConstruction { strides, block, run };

Case build_view_pair(ChoiceSource& choices, Case test_case, const ViewRecipe& view,
                     const ViewRecipe& source, RelativeOffset relative_offset,
                     ViewConstruction construction, const Capabilities& capabilities) {
  const bool by_rows = construction == ViewConstruction::block && !view.storage.empty();
  const auto length = [&](const ViewRecipe& a) {
    return by_rows ? a.storage[0] : volume(a.storage);
  };
  const std::int64_t shift = by_rows ? 1 : choices.pick<std::int64_t>({1, 2, length(view) / 2});
  const std::int64_t view_start = relative_offset == RelativeOffset::apart
                                      ? length(source)
                                      : (relative_offset == RelativeOffset::later ? shift : 0);
  const std::int64_t source_start = relative_offset == RelativeOffset::earlier ? shift : 0;
  const std::int64_t total = std::max(view_start + length(view), source_start + length(source));
  if (by_rows) {
    test_case.shape = view.storage;
    std::ranges::transform(test_case.shape, source.storage, test_case.shape.begin(),
                           std::ranges::max);
    test_case.shape[0] = total;
    test_case.ops = build_from_block(view, view_start, test_case.shape);
    test_case.source = build_from_block(source, source_start, test_case.shape);
  } else {
    const auto build_view =
        construction == ViewConstruction::strides ? build_with_strides : build_from_flat_range;
    test_case.shape = pad_to_supported_rank({total}, capabilities);
    test_case.ops = build_view(view, view_start);
    test_case.source = build_view(source, source_start);
  }
  return test_case;
}

}  // namespace

std::optional<EvaluatedCase> build_case(ChoiceSource& choices, const OperandSpec& operands,
                                        const Dims& extents, std::int64_t itemsize,
                                        const Capabilities& capabilities) {
  if (!capabilities.has(operands.query)) return std::nullopt;
  const Dims shape = pad_to_supported_rank(extents, capabilities);
  const auto get_gap_pattern = [&](LayoutPattern pattern) {
    const bool is_packed_operand = has_source(operands.query) && pattern == LayoutPattern::packed &&
                                   operands.view != operands.source;
    return is_packed_operand ? LayoutPattern::packed : operands.gaps;
  };
  const ViewRecipe view =
      generate_recipe(choices, operands.view, get_gap_pattern(operands.view), shape);
  Case test_case = make_case(itemsize, view.storage, operands.query);
  if (!has_source(operands.query)) {
    test_case.ops = view.steps;
    if (auto evaluated = adapt_to_capabilities(std::move(test_case), capabilities))
      return evaluated;
    test_case = make_case(itemsize, view.storage, operands.query);
    test_case.ops = build_with_strides(view, 0);
    return adapt_to_capabilities(std::move(test_case), capabilities);
  }

  // Two views with one pattern get equal strides, which incomplete fast-path conditions test for.
  const ViewRecipe source =
      operands.source == operands.view
          ? view
          : generate_recipe(choices, operands.source, get_gap_pattern(operands.source), shape);
  for (const ViewConstruction construction :
       {ViewConstruction::strides, ViewConstruction::run, ViewConstruction::block}) {
    auto evaluated =
        adapt_to_capabilities(build_view_pair(choices, test_case, view, source,
                                              operands.relative_offset, construction, capabilities),
                              capabilities);
    if (evaluated) return evaluated;
  }
  return std::nullopt;
}

}  // namespace stridewise::oracle
