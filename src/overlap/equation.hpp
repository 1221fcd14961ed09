#pragma once

// An exact solver for one linear equation in bounded integers. It is independent of layouts.
//
//     a[0] x[0] + ... + a[n-1] x[n-1] = b,    0 <= x[i] <= u[i]
//
// Subset sum is the case u = 1, so no method is fast on every input. Two are tried in turn.
//
// Splitting (split.cpp). Partition the sorted terms into large and small ones. The sum of the large
// ones is a multiple of their gcd, and that of the small ones is bounded, which leaves few ways to
// divide b between the two. Where the terms nest like the digits of a number there are one or two,
// and the halves are solved independently. This combines the range, gcd and nesting tests, and
// allocates nothing.
//
// Lattice search (lattice.cpp), after Aardal, Hurkens and Lenstra. Without its bounds the
// equation's solutions are x0 + B y for all integer y. Reducing the basis B, in the metric that
// makes the bounds a cube, turns the last y[k] into directions in which the feasible region is
// thin, so branching on them meets few values where branching on an x[i] meets millions. The range
// of each y[k] comes from a simplex method in integers (polytope.cpp).
//
// Floating point selects the basis and the pivots, which affects only the speed: candidates are
// discarded by exact arithmetic alone.

#include <cstdint>
#include <span>

#include "overlap/step_budget.hpp"

namespace stridewise::solver {

/// `coefficient * value`, where `0 <= value <= bound`.
struct Term {
  std::uint64_t coefficient = 0;
  std::uint64_t bound = 0;
  std::uint64_t value = 0;  ///< Set by the solver when it answers `yes`.
  std::size_t label = 0;    ///< Set by the caller, to identify the term after sorting.

  std::uint64_t max_value() const { return coefficient * bound; }
};

/// Finds values for which the terms sum to `target`. Reorders `terms`. Coefficients and bounds must
/// be positive, and `sum_max_values(terms)` must be below 2^64.
Answer solve(std::span<Term> terms, std::uint64_t target, StepBudget& budget);

// The two methods. Each is complete, given enough budget. They need at least one term, sorted by
// decreasing coefficient, and `target <= sum_max_values(terms)`.

Answer solve_by_splitting(std::span<Term> terms, std::uint64_t target, StepBudget& budget);
Answer solve_by_lattice(std::span<Term> terms, std::uint64_t target, StepBudget& budget);

inline std::uint64_t sum_max_values(std::span<const Term> terms) {
  std::uint64_t total = 0;
  for (const Term& term : terms) total += term.max_value();
  return total;
}

}  // namespace stridewise::solver
