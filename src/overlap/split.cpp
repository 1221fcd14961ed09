// Solves an equation by dividing its target between the large and the small terms.

#include <algorithm>

#include "overlap/equation.hpp"
#include "overlap/euclid.hpp"

namespace stridewise::solver {
namespace {

/// A split after the first `large_count` terms, whose sum must be a multiple of `gcd` in [min_sum,
/// max_sum].
struct Split {
  std::size_t large_count = 0;
  std::uint64_t gcd = 0;
  std::uint64_t min_sum = 0;
  std::uint64_t max_sum = 0;

  std::uint64_t width() const { return max_sum - min_sum; }
};

/// The split that leaves the fewest multiples, or the first that leaves at most two.
Split find_best_split(std::span<const Term> terms, std::uint64_t target, StepBudget& budget) {
  budget.consume(terms.size());
  Split best;
  std::uint64_t divisor = terms[0].coefficient;
  std::uint64_t large_max_sum = 0;
  std::uint64_t small_max_sum = sum_max_values(terms);
  for (std::size_t large_count = 1; large_count < terms.size(); ++large_count) {
    const Term& term = terms[large_count - 1];
    if (divisor != term.coefficient) divisor = gcd(divisor, term.coefficient, budget);
    large_max_sum += term.max_value();
    small_max_sum -= term.max_value();
    const Split split{large_count, divisor, target - std::min(target, small_max_sum),
                      std::min(target, large_max_sum)};
    if (split.width() / 2 < divisor) return split;
    if (large_count == 1 || UInt128{split.width()} * best.gcd < UInt128{best.width()} * divisor) {
      best = split;
    }
  }
  return best;
}

/// `first`, `first + step`... as multiples of a split's gcd.
struct CandidateSums {
  std::uint64_t first = 0;
  std::uint64_t step = 1;
  std::uint64_t count = 0;
};

/// The sums of the large terms that leave a multiple of the small terms' gcd.
CandidateSums find_candidate_sums(const Split& split, std::span<const Term> small,
                                  std::uint64_t target, StepBudget& budget) {
  const std::uint64_t first = split.min_sum == 0 ? 0 : (split.min_sum - 1) / split.gcd + 1;
  const std::uint64_t last = split.max_sum / split.gcd;
  if (first > last) return {};
  if (last - first < 2) return {first, 1, last - first + 1};

  std::uint64_t small_gcd = small.back().coefficient;
  for (const Term& term : small) small_gcd = gcd(term.coefficient, small_gcd, budget);
  const std::uint64_t common = gcd(split.gcd, small_gcd, budget);
  const std::uint64_t remainder = target - first * split.gcd;
  budget.consume(4);
  if (remainder % common != 0) return {};
  const std::uint64_t step = small_gcd / common;
  const auto skip = static_cast<std::uint64_t>(
      UInt128{remainder / common} * modular_inverse(split.gcd / common, step, budget) % step);
  if (skip > last - first) return {};
  return {first + skip, step, (last - first - skip) / step + 1};
}

/// False means "no" only if the budget has not stopped.
bool search(std::span<Term> terms, std::uint64_t target, StepBudget& budget) {
  budget.consume(2);
  if (terms.size() == 1) {
    terms[0].value = target / terms[0].coefficient;
    return target % terms[0].coefficient == 0;
  }
  const Split split = find_best_split(terms, target, budget);
  const std::span<Term> large = terms.first(split.large_count);
  const std::span<Term> small = terms.subspan(split.large_count);
  const CandidateSums sums = find_candidate_sums(split, small, target, budget);
  // Start in the middle, where the small terms have the most solutions for the remainder.
  std::uint64_t index = sums.count / 2;
  for (std::uint64_t attempt_count = 0; attempt_count < sums.count && !budget.is_stopped();
       ++attempt_count) {
    const std::uint64_t sum = (sums.first + index * sums.step) * split.gcd;
    // Solve the shorter half first, since it fails faster.
    if (large.size() <= small.size()
            ? search(large, sum, budget) && search(small, target - sum, budget)
            : search(small, target - sum, budget) && search(large, sum, budget)) {
      return true;
    }
    index = index + 1 == sums.count ? 0 : index + 1;
  }
  return false;
}

}  // namespace

Answer solve_by_splitting(std::span<Term> terms, std::uint64_t target, StepBudget& budget) {
  if (search(terms, target, budget)) return Answer::yes;
  return budget.is_stopped() ? Answer::undecided : Answer::no;
}

}  // namespace stridewise::solver
