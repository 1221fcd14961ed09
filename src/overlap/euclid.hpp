#pragma once

#include <cstdint>
#include <utility>

#include "overlap/step_budget.hpp"

namespace stridewise::solver {

/// Euclid's algorithm, which ends after one division in the common case that `b` divides `a`.
inline std::uint64_t gcd(std::uint64_t a, std::uint64_t b, StepBudget& budget) {
  while (b > 1) {
    a = std::exchange(b, a % b);
    budget.consume(1);
  }
  return b == 1 ? 1 : a;
}

/// The x in [0, modulus) with `x * value % modulus == 1 % modulus`, for coprime arguments.
inline std::uint64_t modular_inverse(std::uint64_t value, std::uint64_t modulus,
                                     StepBudget& budget) {
  if (modulus == 1) return 0;
  // The cofactors alternate in sign, so their magnitudes are enough, and stay below the modulus.
  std::uint64_t previous = modulus;
  std::uint64_t previous_cofactor = 0;
  std::uint64_t cofactor = 1;
  bool negative = false;
  for (value %= modulus; value > 1; negative = !negative) {
    previous_cofactor = std::exchange(cofactor, previous_cofactor + previous / value * cofactor);
    previous = std::exchange(value, previous % value);
    budget.consume(1);
  }
  return negative ? modulus - cofactor : cofactor;
}

}  // namespace stridewise::solver
