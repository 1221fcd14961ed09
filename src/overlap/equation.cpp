#include "overlap/equation.hpp"

#include <algorithm>

namespace stridewise::solver {

Answer solve(std::span<Term> terms, std::uint64_t target, StepBudget& budget) {
  if (target > sum_max_values(terms)) return Answer::no;
  if (target == 0) {
    for (Term& term : terms) term.value = 0;
    return Answer::yes;
  }
  std::sort(terms.begin(), terms.end(),
            [](const Term& a, const Term& b) { return a.coefficient > b.coefficient; });

  const auto split = [&](StepBudget& sub_budget) {
    return solve_by_splitting(terms, target, sub_budget);
  };
  const auto lattice = [&](StepBudget& sub_budget) {
    return solve_by_lattice(terms, target, sub_budget);
  };
  // Limit splitting to about the setup cost of the lattice search.
  const auto count = static_cast<std::int64_t>(terms.size());
  Answer answer = budget.run_with_limit(256 + 32 * count * count, split);
  if (answer == Answer::undecided && !budget.is_stopped())
    answer = budget.run_with_limit(int64_max, lattice);
  // Budget remains only if the lattice search overflowed 128 bits. Splitting cannot overflow.
  if (answer == Answer::undecided && !budget.is_stopped()) answer = split(budget);
  return answer;
}

}  // namespace stridewise::solver
