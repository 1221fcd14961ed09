// Converts each overlap query to an equation for the solver, and its solution to indices.

#include "stridewise/overlap.hpp"

#include <algorithm>
#include <numeric>

#include "core/errors.hpp"
#include "overlap/equation.hpp"

namespace stridewise {
namespace {

using solver::Term;

/// Room for two layouts of rank 8 and the bytes within their items.
using Terms = InlineVector<Term, 17>;

/// The address that corresponds to all terms being 0: the layout's lowest or highest.
enum class Origin { lowest, highest };

/// Adds a term labelled `first_label + axis` for each axis with an extent above 1 and a non-zero
/// stride.
void add_terms(Terms& terms, const Layout& layout, std::uint64_t scale, std::size_t first_label) {
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    const std::int64_t last = layout.extents()[axis] - 1;
    const std::int64_t stride = layout.strides()[axis];
    if (last == 0 || stride == 0) continue;
    terms.push_back({.coefficient = magnitude(stride) * scale,
                     .bound = static_cast<std::uint64_t>(last),
                     .label = first_label + axis});
  }
}

/// For a non-empty `layout`. Unlike `Layout::lowest_address`, this is inlined.
std::int64_t get_lowest_address(const Layout& layout) {
  return get_address_bounds<std::int64_t>(layout.extents(), layout.strides(), layout.offset())
      .lowest;
}

/// Reads the index back from solved terms.
void read_index(Dims& index, const Terms& terms, const Layout& layout, Origin origin,
                std::size_t first_label) {
  index.resize(layout.rank());
  for (const Term& term : terms) {
    const std::size_t axis = term.label - first_label;
    if (axis >= layout.rank()) continue;
    const bool reversed = (layout.strides()[axis] < 0) == (origin == Origin::lowest);
    index[axis] = static_cast<std::int64_t>(reversed ? term.bound - term.value : term.value);
  }
}

/// Two indices collide if their difference d has `sum(stride * d) = 0`. Let `axes.back()` be the
/// last axis on which they differ, with d > 0. Then `d - 1` on it and `d + bound` on the others
/// are the values of an equation.
Answer find_collision(std::span<const Term> axes, std::uint64_t earlier_max_sum,
                      const Layout& layout, solver::StepBudget& step_budget, Overlap& overlap) {
  const Term& last_term = axes.back();
  Terms terms;
  for (Term term : axes) {
    term.bound = term.label == last_term.label ? term.bound - 1 : 2 * term.bound;
    if (term.bound > 0) terms.push_back(term);
  }
  const Answer answer = solver::solve(terms, earlier_max_sum - last_term.coefficient, step_budget);
  if (answer != Answer::yes) return answer;

  overlap.first.resize(layout.rank());
  overlap.second.resize(layout.rank());
  const auto set_difference = [&](std::size_t axis, Int128 difference) {
    if (layout.strides()[axis] < 0) difference = -difference;
    overlap.first[axis] = narrow_or_zero(std::max<Int128>(-difference, 0));
    overlap.second[axis] = narrow_or_zero(std::max<Int128>(difference, 0));
  };
  set_difference(last_term.label, 1);
  for (const Term& term : terms) {
    const Int128 value = term.value;
    set_difference(term.label, term.label == last_term.label ? value + 1 : value - term.bound / 2);
  }
  return answer;
}

}  // namespace

Result<Overlap> find_overlap(const Layout& a, std::int64_t a_item_size, const Layout& b,
                             std::int64_t b_item_size, WorkBudget budget) {
  Result<Overlap> result(std::in_place);
  const std::int64_t a_size = a.required_size();
  const std::int64_t b_size = b.required_size();
  if (const std::int64_t size = std::min(a_item_size, b_item_size); size < 1) {
    result = errors::below_minimum("overlap", size == a_item_size ? "a_item_size" : "b_item_size",
                                   size, 1);
  } else if (!fits_int64(Int128{a_size} * a_item_size)) {
    result = errors::too_many_bytes("overlap", a_size, a_item_size);
  } else if (!fits_int64(Int128{b_size} * b_item_size)) {
    result = errors::too_many_bytes("overlap", b_size, b_item_size);
  } else if (a_size > 0 && b_size > 0) {
    // Count in the largest unit that divides both item sizes. The terms of a count up from its
    // first unit and those of b down from its last. They overlap if the terms sum to that distance.
    std::int64_t a_units = 1;
    std::int64_t b_units = 1;
    if (a_item_size != b_item_size) {
      const std::int64_t unit = std::gcd(a_item_size, b_item_size);
      a_units = a_item_size / unit;
      b_units = b_item_size / unit;
    }
    Terms terms;
    add_terms(terms, a, a_units, 0);
    add_terms(terms, b, b_units, max_rank);
    const std::int64_t first = get_lowest_address(a) * a_units;
    const std::int64_t end = b_size * b_units;
    if (const std::uint64_t intra_item_bound = magnitude(a_units - 1) + magnitude(b_units - 1);
        intra_item_bound > 0) {
      terms.push_back({.coefficient = 1, .bound = intra_item_bound, .label = 2 * max_rank});
    }
    solver::StepBudget step_budget(budget);
    if (first < end) result->answer = solver::solve(terms, end - 1 - first, step_budget);
    if (result->answer == Answer::yes) {
      read_index(result->first, terms, a, Origin::lowest, 0);
      read_index(result->second, terms, b, Origin::highest, max_rank);
    }
  }
  return result;
}

Overlap find_self_overlap(const Layout& layout, WorkBudget budget) {
  Overlap overlap;
  if (layout.is_empty()) return overlap;
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    if (layout.extents()[axis] > 1 && layout.strides()[axis] == 0) {
      overlap = {Answer::yes, Dims(layout.rank()), Dims(layout.rank())};
      overlap.second[axis] = 1;
      return overlap;
    }
  }
  Terms axes;
  add_terms(axes, layout, 1, 0);
  // Strides usually descend, so the reversed list is usually sorted already.
  std::reverse(axes.begin(), axes.end());
  std::sort(axes.begin(), axes.end(),
            [](const Term& a, const Term& b) { return a.coefficient < b.coefficient; });
  solver::StepBudget step_budget(budget);
  std::uint64_t max_sum = 0;
  for (std::size_t count = 0; count < axes.size() && overlap.answer == Answer::no; ++count) {
    // A stride above the maximum sum of all smaller ones cannot cause a collision.
    if (axes[count].coefficient <= max_sum) {
      overlap.answer =
          find_collision({axes.data(), count + 1}, max_sum, layout, step_budget, overlap);
    }
    max_sum += axes[count].max_value();
  }
  return overlap;
}

FoundIndex find_index(const Layout& layout, std::int64_t address, WorkBudget budget) {
  FoundIndex found;
  if (layout.is_empty()) return found;
  Terms terms;
  add_terms(terms, layout, 1, 0);
  const std::int64_t lowest = get_lowest_address(layout);
  solver::StepBudget step_budget(budget);
  if (address >= lowest) found.answer = solver::solve(terms, address - lowest, step_budget);
  if (found.answer == Answer::yes) read_index(found.index, terms, layout, Origin::lowest, 0);
  return found;
}

}  // namespace stridewise
