// Solves an equation by branching along a reduced basis of its integer solutions.

#include <algorithm>
#include <vector>

#include "overlap/equation.hpp"
#include "overlap/euclid.hpp"
#include "overlap/polytope.hpp"

namespace stridewise::solver {
namespace {

/// Searches for a lattice point in a box. `std::nullopt` means "no" only if the budget has not
/// stopped.
class BoxSearch {
 public:
  /// Searches `origin` plus the lattice of `basis`, which is reduced for `box`.
  static std::optional<Point> run(Point origin, ReducedBasis& basis, const Box& box,
                                  bool box_is_tight, StepBudget& budget) {
    Point centre(box.size());
    for (std::size_t i = 0; i < box.size(); ++i) centre[i] = (box[i].low + box[i].high) / 2;
    subtract_multiple(origin, 1, centre, budget);
    basis.size_reduce(origin);
    subtract_multiple(origin, -1, centre, budget);
    if (contains(box, origin)) return origin;

    std::optional<Polytope> polytope = Polytope::of(origin, basis.vectors(), box, budget);
    if (!polytope) return std::nullopt;
    return BoxSearch(box, budget).branch(origin, basis.vectors(), *polytope, box_is_tight);
  }

 private:
  /// With more candidate values than this, reducing the basis again is cheaper than branching.
  static constexpr Int128 max_branch_values = 16;

  BoxSearch(const Box& box, StepBudget& budget) : box_(box), budget_(budget) {}

  static bool contains(const Box& box, const Point& point) {
    for (std::size_t i = 0; i < box.size(); ++i) {
      if (point[i] < box[i].low || point[i] > box[i].high) return false;
    }
    return true;
  }

  /// Tries each possible multiple of the last vector, from the middle outwards.
  std::optional<Point> branch(const Point& origin, std::span<const Point> basis, Polytope& polytope,
                              bool box_is_tight) {
    if (budget_.is_stopped() || basis.empty()) return std::nullopt;
    const auto [low, high] = polytope.compute_range(box_.size() + basis.size() - 1);
    const Int128 middle = low + (high - low) / 2;
    for (Int128 attempt_count = 0; attempt_count <= high - low && !budget_.is_stopped();
         ++attempt_count) {
      if (attempt_count == 2 && high - low > max_branch_values && !box_is_tight) {
        return restart_in_tight_box(origin, basis, polytope);
      }
      const Int128 value =
          attempt_count % 2 == 0 ? middle - attempt_count / 2 : middle + attempt_count / 2 + 1;
      Point next = origin;
      subtract_multiple(next, -value, basis.back(), budget_);
      if (contains(box_, next)) return next;
      Polytope section = polytope.make_section(value);
      if (auto found = branch(next, basis.first(basis.size() - 1), section, false)) return found;
    }
    return std::nullopt;
  }

  /// A cross-section near a face of the box can be very thin, and the basis poorly reduced for it.
  /// It is well rounded in the metric of its own bounding box, so reduce for that, as Lenstra does.
  std::optional<Point> restart_in_tight_box(const Point& origin, std::span<const Point> basis,
                                            Polytope& polytope) {
    Box tight;
    for (std::size_t i = 0; i < box_.size(); ++i) {
      tight.push_back(polytope.compute_range(i));
      if (tight[i].low > tight[i].high || budget_.is_stopped()) return std::nullopt;
    }
    ReducedBasis reduced(tight, budget_);
    for (const Point& vector : basis) reduced.add(vector);
    return run(origin, reduced, tight, true, budget_);
  }

  const Box& box_;
  StepBudget& budget_;
};

/// Adds the terms one at a time, maintaining a basis of the solutions for the target 0 and a point
/// at which the terms so far sum to their gcd.
std::optional<Point> find_solution(std::span<const Term> terms, std::uint64_t target,
                                   StepBudget& budget) {
  Box box;
  for (const Term& term : terms) {
    box.push_back({0, std::min(term.bound, target / term.coefficient)});
  }
  ReducedBasis basis(box, budget);
  Point gcd_point(terms.size());
  gcd_point[0] = 1;
  std::uint64_t divisor = terms[0].coefficient;
  const auto scale_gcd_point = [&](Int128 factor) {
    Point point(terms.size());
    subtract_multiple(point, -factor, gcd_point, budget);
    return point;
  };
  for (std::size_t i = 1; i < terms.size() && !budget.is_stopped(); ++i) {
    const std::uint64_t common = gcd(divisor, terms[i].coefficient, budget);
    const std::uint64_t old_part = divisor / common;
    const std::uint64_t new_part = terms[i].coefficient / common;
    Point solution = scale_gcd_point(new_part);
    solution[i] = -Int128{old_part};
    basis.add(std::move(solution));
    if (old_part > 1) {
      const std::uint64_t cofactor = modular_inverse(new_part, old_part, budget);
      gcd_point = scale_gcd_point(-static_cast<Int128>(UInt128{cofactor} * new_part / old_part));
      gcd_point[i] = cofactor;
    }
    basis.size_reduce(gcd_point);
    divisor = common;
  }
  if (target % divisor != 0 || budget.is_stopped()) return std::nullopt;
  return BoxSearch::run(scale_gcd_point(target / divisor), basis, box, false, budget);
}

/// Merges terms: if the bound of `x` is at least `k - 1`, `a x + (k a) y` takes every multiple of
/// `a` up to its maximum, and so is one term.
class MergedTerms {
 public:
  MergedTerms(std::span<Term> terms, StepBudget& budget) : terms_(terms) {
    budget.consume(terms.size() * terms.size() / 2);
    for (std::size_t i = terms.size(); i-- > 0;) {
      const Term& term = terms[i];
      const auto merge_target = std::ranges::find_if(merged_, [&](const Term& smaller) {
        return term.coefficient - smaller.coefficient <= smaller.max_value() &&
               term.coefficient % smaller.coefficient == 0;
      });
      merge_targets_.push_back(static_cast<std::size_t>(merge_target - merged_.begin()));
      if (merge_target == merged_.end()) {
        merged_.push_back(term);
      } else {
        merge_target->bound += term.max_value() / merge_target->coefficient;
      }
    }
  }

  std::span<const Term> terms() const { return merged_; }

  /// Distributes the value of each merged term among its original terms, largest first.
  void distribute(Point values) const {
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const std::size_t merge_target = merge_targets_[terms_.size() - 1 - i];
      const std::uint64_t ratio = terms_[i].coefficient / merged_[merge_target].coefficient;
      terms_[i].value =
          std::min(terms_[i].bound, static_cast<std::uint64_t>(values[merge_target]) / ratio);
      values[merge_target] -= terms_[i].value * ratio;
    }
  }

 private:
  std::span<Term> terms_;
  std::vector<Term> merged_;
  std::vector<std::size_t> merge_targets_;  ///< For each term, from the last.
};

}  // namespace

Answer solve_by_lattice(std::span<Term> terms, std::uint64_t target, StepBudget& budget) {
  // Counting down from the bounds is the same problem, and the smaller target has the smaller box.
  const std::uint64_t complement = sum_max_values(terms) - target;
  const MergedTerms merged(terms, budget);
  std::optional<Point> values = find_solution(merged.terms(), std::min(target, complement), budget);
  if (budget.is_stopped()) return Answer::undecided;
  if (!values) return Answer::no;
  merged.distribute(std::move(*values));
  if (complement < target) {
    for (Term& term : terms) term.value = term.bound - term.value;
  }
  return Answer::yes;
}

}  // namespace stridewise::solver
