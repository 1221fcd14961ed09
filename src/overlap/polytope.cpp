#include "overlap/polytope.hpp"

#include <algorithm>
#include <cmath>

namespace stridewise::solver {

Polytope::Polytope(const Point& origin, std::span<const Point> basis, const Box& box,
                   StepBudget& budget)
    : box_(&box),
      budget_(&budget),
      variable_count_(origin.size() + basis.size()),
      column_length_(variable_count_),
      entries_((1 + basis.size()) * variable_count_) {
  budget.consume(entries_.size());
  std::ranges::copy(origin, get_column(0));
  for (std::size_t k = 0; k < basis.size(); ++k) {
    edges_.push_back({origin.size() + k, 0});
    std::ranges::copy(basis[k], get_rates(k));
    get_rates(k)[origin.size() + k] = 1;
  }
}

std::optional<Polytope> Polytope::of(const Point& origin, std::span<const Point> basis,
                                     const Box& box, StepBudget& budget) {
  Polytope polytope(origin, basis, box, budget);
  // Move each x[i] inside its bounds in turn, keeping the earlier ones feasible.
  for (std::size_t& i = polytope.enforced_count_; i < box.size(); ++i) {
    const auto [low, high] = box[i];
    if (polytope.get_excess(i, low) < 0) polytope.move_variable(i, +1, low);
    if (polytope.get_excess(i, high) > 0) polytope.move_variable(i, -1, high);
    if (polytope.get_excess(i, low) < 0 || polytope.get_excess(i, high) > 0) return std::nullopt;
  }
  return polytope;
}

Interval Polytope::compute_range(std::size_t variable) {
  move_variable(variable, +1);
  const Int128 high = floor_divide(get_column(0)[variable], denominator_);
  move_variable(variable, -1);
  return {-floor_divide(-get_column(0)[variable], denominator_), high};
}

Polytope Polytope::make_section(Int128 value) const {
  budget_->consume(entries_.size() / 2 + 16);
  Polytope section = *this;
  const std::size_t last = variable_count_ - 1;
  section.move_variable(last, section.get_excess(last, value) < 0 ? +1 : -1, value);
  // Some edge changes the variable, since the basis is independent. Make it the only one; drop it.
  std::size_t edge = 0;
  while (edge + 1 < edges_.size() && section.get_rates(edge)[last] == 0) ++edge;
  if (section.edges_[edge].variable != last && !budget_->is_stopped())
    section.pivot(edge, last, value);
  if (edge + 1 < edges_.size()) {
    std::copy_n(section.get_rates(edges_.size() - 1), variable_count_, section.get_rates(edge));
    section.edges_[edge] = section.edges_.back();
  }
  section.edges_.pop_back();
  section.entries_.resize(edges_.size() * column_length_);
  section.variable_count_ = last;
  return section;
}

/// How far a variable is above `value`, times the denominator.
Int128 Polytope::get_excess(std::size_t variable, Int128 value) {
  return subtract_product(get_column(0)[variable], value, denominator_, *budget_);
}

void Polytope::move_variable(std::size_t variable, int direction, std::optional<Int128> goal) {
  bool stalled = false;
  while (!budget_->is_stopped()) {
    const Int128 distance = goal ? -direction * get_excess(variable, *goal) : 1;
    if (distance == 0) return;
    const std::optional<std::size_t> edge = select_improving_edge(variable, direction, stalled);
    if (!edge) return;
    const Int128 rate = direction * get_rates(*edge)[variable];
    const int sign = rate > 0 ? +1 : -1;
    // Without a goal all bounds are enforced, so one of them ends the move.
    std::optional<BlockingBound> blocking;
    if (goal) blocking = BlockingBound{variable, *goal, distance, sign * rate};
    apply_ratio_test(*edge, sign, blocking);

    const bool is_increasing = sign * get_rates(*edge)[blocking->variable] > 0;
    const bool at_goal = goal && blocking->variable == variable;
    pivot(*edge, blocking->variable, blocking->bound);
    // A bound is met from inside, but a goal from outside.
    edges_[*edge].allowed_direction = is_increasing == at_goal ? +1 : -1;
    stalled = blocking->distance == 0;
  }
}

/// Selects the edge with the largest potential gain; with `use_blands_rule`, that of the lowest
/// variable, which prevents cycling.
std::optional<std::size_t> Polytope::select_improving_edge(std::size_t variable, int direction,
                                                           bool use_blands_rule) {
  budget_->consume(edges_.size() + 2);
  std::optional<std::size_t> best;
  double best_score = 0;
  for (std::size_t index = 0; index < edges_.size(); ++index) {
    const Edge& edge = edges_[index];
    const Int128 rate = direction * get_rates(index)[variable];
    if (rate == 0 || rate * edge.allowed_direction < 0) continue;
    if (edge.allowed_direction == 0) return index;
    const auto [low, high] = (*box_)[edge.variable];
    if (low == high) continue;
    const double score = use_blands_rule ? -static_cast<double>(edge.variable)
                                         : std::abs(to_double(rate)) * to_double(high - low);
    if (!best || score > best_score) {
      best = index;
      best_score = score;
    }
  }
  return best;
}

void Polytope::apply_ratio_test(std::size_t edge, int sign,
                                std::optional<BlockingBound>& blocking) {
  budget_->consume(2 * enforced_count_);
  for (std::size_t i = 0; i < enforced_count_; ++i) {
    const Int128 rate = sign * get_rates(edge)[i];
    if (rate == 0) continue;
    const Int128 bound = rate > 0 ? (*box_)[i].high : (*box_)[i].low;
    const Int128 gap = get_excess(i, bound);
    const BlockingBound candidate{i, bound, rate > 0 ? -gap : gap, rate > 0 ? rate : -rate};
    if (!blocking || multiply(candidate.distance, blocking->rate) <
                         multiply(blocking->distance, candidate.rate)) {
      blocking = candidate;
    }
  }
}

void Polytope::pivot(std::size_t edge, std::size_t variable, Int128 value) {
  Int128* const pivot_column = get_rates(edge);
  if (pivot_column[variable] < 0) {
    for (std::size_t i = 0; i < variable_count_; ++i) pivot_column[i] = -pivot_column[i];
  }
  const Int128 new_denominator = pivot_column[variable];
  const ExactDivisor divisor(denominator_);
  StepBudget& budget = *budget_;
  budget.consume(8);
  for (std::size_t index = 0; index <= edges_.size(); ++index) {
    Int128* const entries = get_column(index);
    const Int128 factor = index == 0 ? get_excess(variable, value) : entries[variable];
    if (entries == pivot_column || (factor == 0 && new_denominator == denominator_)) continue;
    budget.consume(variable_count_);
    for (std::size_t i = 0; i < variable_count_; ++i) {
      if (entries[i] == 0 && pivot_column[i] == 0) continue;
      entries[i] = divisor.divide_cross_difference(entries[i], new_denominator, pivot_column[i],
                                                   factor, budget);
    }
  }
  denominator_ = new_denominator;
  edges_[edge].variable = variable;
}

}  // namespace stridewise::solver
