#include <boost/multiprecision/cpp_int.hpp>

#include "overlap/basis.hpp"
#include "overlap/exact.hpp"
#include "properties/harness/law.hpp"
#include "properties/overlap/checks.hpp"

namespace stridewise::properties::overlap {
namespace {

TEST(Overlap, AgreesWithTheReference) { for_all(check_against_reference, 10000); }

TEST(Overlap, FindsConstructedOverlaps) {
  for_all([](ChoiceSource& choices) {
    check_known_overlaps(choices, {6, choices.pick({20, 30, 50})});
  });
}

TEST(Overlap, AnswerIsInvariantUnderTransformations) {
  for_all([](ChoiceSource& choices) {
    check_answer_invariance(choices, {5, choices.pick({20, 30, 50})});
  });
}

TEST(Overlap, IsSoundAtHighRank) {
  const auto law = [](ChoiceSource& choices) {
    check_known_overlaps(choices, {63, 50}, {20000});
    check_answer_invariance(choices, {63, 50}, {20000});
  };
  for_all(law, 100);
}

TEST(Solver, MethodsAgree) {
  for_all(
      [](ChoiceSource& choices) {
        check_methods_agree(choices, {8, choices.pick({6, 12, 20, 50})}, {9000});
      },
      10000);
}

/// Up to 125 bits, with long runs of equal bits to exercise carry propagation.
Int128 generate_int128(ChoiceSource& choices) {
  const auto half = [&] {
    const std::uint64_t ones = ~std::uint64_t{0};
    return UInt128{choices.pick({std::uint64_t{0}, ones, choices.next_uint(ones)})};
  };
  const UInt128 high = half() << 64;
  const auto value = static_cast<Int128>((high | half()) >> choices.next_in_range(3, 127));
  return choices.next_bool(2) ? -value : value;
}

TEST(Solver, ArithmeticIsExactOrMarksOverflow) {
  using Exact = boost::multiprecision::checked_int512_t;
  for_all([](ChoiceSource& choices) {
    const Int128 a = generate_int128(choices);
    const Int128 b = generate_int128(choices);
    const Int128 c = generate_int128(choices);
    const Int128 d = generate_int128(choices);
    log_value("numbers", [&] {
      return Exact(a).str() + " " + Exact(b).str() + " " + Exact(c).str() + " " + Exact(d).str();
    });
    const auto require_exact = [](const Exact& expected, auto compute) {
      solver::StepBudget step_budget({});
      const Int128 actual = compute(step_budget);
      const Exact limit = Exact(1) << 125;
      const bool fits = -limit <= expected && expected < limit;
      require(
          fits ? !step_budget.is_stopped() && Exact(actual) == expected : step_budget.is_stopped(),
          "a result is exact if it fits, and marks an overflow if not");
    };
    require((solver::multiply(a, b) < solver::multiply(c, d)) == (Exact(a) * b < Exact(c) * d),
            "products compare exactly");
    require_exact(a - Exact(b) * c, [&](auto& step_budget) {
      return solver::subtract_product(a, b, c, step_budget);
    });

    const Int128 divisor = std::max<Int128>({d, -d, 1});
    const Int128 x = a / divisor * divisor;
    const Int128 y = c / divisor * divisor;
    require_exact((Exact(x) * b - Exact(a) * y) / divisor, [&](auto& step_budget) {
      return solver::ExactDivisor(divisor).divide_cross_difference(x, b, a, y, step_budget);
    });
    const Exact remainder = a - Exact(solver::floor_divide(a, divisor)) * divisor;
    require(0 <= remainder && remainder < divisor, "division rounds down");
  });
}

/// Rounding can make two vectors look parallel, as these are, and a multiple then comes out as 0/0.
TEST(Solver, StopsOnLinearlyDependentBasis) {
  for_all([](ChoiceSource& choices) {
    const Int128 length = choices.next_in_range(1, 1000);
    solver::StepBudget step_budget({});
    solver::ReducedBasis basis({{0, choices.next_in_range(1, 1000)}}, step_budget);
    basis.add({length});
    require(!step_budget.is_stopped(), "one vector is a basis");
    basis.add({length * choices.next_in_range(1, 1000)});
    require(step_budget.is_stopped(), "the budget is stopped");
  });
}

}  // namespace
}  // namespace stridewise::properties::overlap
