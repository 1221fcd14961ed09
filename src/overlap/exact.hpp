#pragma once

// Arithmetic on 128-bit integers whose products may need 256 bits. A result that would reach 2^125
// calls `mark_overflow` instead, so that any two results can be added or negated unchecked.

#include <bit>
#include <compare>
#include <cstdint>

#include "overlap/step_budget.hpp"

namespace stridewise::solver {

/// A signed 256-bit integer.
struct Int256 {
  Int128 high = 0;
  UInt128 low = 0;

  friend auto operator<=>(const Int256&, const Int256&) = default;
  friend Int256 operator-(const Int256& a, const Int256& b) {
    return {a.high - b.high - (a.low < b.low ? 1 : 0), a.low - b.low};
  }
};

inline Int256 multiply(Int128 a, Int128 b) {
  if (fits_int64(a) && fits_int64(b)) [[likely]] {
    const Int128 product = Int128{static_cast<std::int64_t>(a)} * static_cast<std::int64_t>(b);
    return {product >> 127, static_cast<UInt128>(product)};
  }
  // Schoolbook, on halves of which the upper ones carry the sign.
  const Int128 a_high = a >> 64;
  const Int128 b_high = b >> 64;
  const auto a_low = static_cast<std::uint64_t>(a);
  const auto b_low = static_cast<std::uint64_t>(b);
  const Int128 first = a_high * b_low + static_cast<Int128>(UInt128{a_low} * b_low >> 64);
  const Int128 second = b_high * a_low + static_cast<std::uint64_t>(first);
  return {a_high * b_high + (first >> 64) + (second >> 64),
          static_cast<UInt128>(a) * static_cast<UInt128>(b)};
}

inline Int128 check_range(Int128 value, StepBudget& budget) {
  if ((value >> 125) == (value >> 127)) [[likely]] {
    return value;
  }
  budget.mark_overflow();
  return 0;
}

/// `a - b * c`.
inline Int128 subtract_product(Int128 a, Int128 b, Int128 c, StepBudget& budget) {
  const Int256 result = Int256{a >> 127, static_cast<UInt128>(a)} - multiply(b, c);
  const auto narrow = static_cast<Int128>(result.low);
  if (result.high != narrow >> 127) budget.mark_overflow();
  return check_range(narrow, budget);
}

inline Int128 floor_divide(Int128 a, Int128 positive) {
  const Int128 quotient = a / positive;
  return quotient * positive > a ? quotient - 1 : quotient;
}

/// Most numbers fit int64, and the conversion from 128 bits is a library call.
inline double to_double(Int128 value) {
  return fits_int64(value) ? static_cast<double>(static_cast<std::int64_t>(value))
                           : static_cast<double>(value);
}

/// Divides multiples of one positive number by it: a shift, and a product with the inverse of its
/// odd part modulo 2^128, which is ten times as fast as a 128-bit division.
class ExactDivisor {
 public:
  explicit ExactDivisor(Int128 divisor) : divisor_(divisor) {
    auto odd = static_cast<UInt128>(divisor);
    const auto low = static_cast<std::uint64_t>(odd);
    shift_ = low != 0 ? std::countr_zero(low)
                      : 64 + std::countr_zero(static_cast<std::uint64_t>(odd >> 64));
    odd >>= shift_;
    // Correct to 5 bits; each Newton iteration doubles that.
    inverse_ = (3 * odd) ^ 2;
    for (int step = 0; step < 5; ++step) inverse_ *= 2 - odd * inverse_;
  }

  /// `(a * b - c * d) / divisor`, which must be a whole number.
  Int128 divide_cross_difference(Int128 a, Int128 b, Int128 c, Int128 d, StepBudget& budget) const {
    if (fits_int64(a) && fits_int64(b) && fits_int64(c) && fits_int64(d)) [[likely]] {
      const Int128 dividend =
          static_cast<Int128>(multiply(a, b).low) - static_cast<Int128>(multiply(c, d).low);
      return check_range(static_cast<Int128>(static_cast<UInt128>(dividend >> shift_) * inverse_),
                         budget);
    }
    budget.consume(3);
    const Int256 dividend = multiply(a, b) - multiply(c, d);
    const UInt128 shifted = dividend.low >> shift_ | static_cast<UInt128>(dividend.high)
                                                         << 1 << (127 - shift_);
    const Int128 quotient = check_range(static_cast<Int128>(shifted * inverse_), budget);
    if (multiply(quotient, divisor_) != dividend) budget.mark_overflow();
    return quotient;
  }

 private:
  Int128 divisor_;
  UInt128 inverse_;
  int shift_;
};

}  // namespace stridewise::solver
