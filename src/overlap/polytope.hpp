#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "overlap/basis.hpp"

namespace stridewise::solver {

/// The real points `x = origin + sum(y[k] * basis[k])` that lie in a box, as a simplex tableau.
/// Variables are numbered: first each x[i], then each y[k].
///
/// The tableau holds integers over one denominator (Edmonds' pivoting). Each is a minor of the
/// basis, so none grows with the number of pivots, and every answer is exact while the budget has
/// not stopped.
class Polytope {
 public:
  /// `std::nullopt` if the polytope is empty. `box` must outlive the polytope.
  static std::optional<Polytope> of(const Point& origin, std::span<const Point> basis,
                                    const Box& box, StepBudget& budget);

  /// The integers between the minimum and the maximum of a variable.
  Interval compute_range(std::size_t variable);

  /// The cross-section at which the last y has a value from its range.
  Polytope make_section(Int128 value) const;

 private:
  /// A direction in which the current point can move: one variable changes, while those of the
  /// other edges are fixed.
  struct Edge {
    std::size_t variable;
    int allowed_direction;  ///< +1 if the variable is at its lower bound, -1 at its upper, 0 if it
                            ///< has none.
  };
  /// Where a move along an edge ends.
  struct BlockingBound {
    std::size_t variable;
    Int128 bound;
    Int128 distance;  ///< To the bound, times the denominator.
    Int128 rate;      ///< At which the distance decreases.
  };

  Polytope(const Point& origin, std::span<const Point> basis, const Box& box, StepBudget& budget);

  /// Column 0 is the current point, and column 1 + e the rate of each variable along edge e.
  Int128* get_column(std::size_t index) { return &entries_[index * column_length_]; }
  Int128* get_rates(std::size_t edge) { return get_column(1 + edge); }
  Int128 get_excess(std::size_t variable, Int128 value);

  /// Moves a variable up (+1) or down (-1) as far as it goes, or until it is at `goal`.
  void move_variable(std::size_t variable, int direction,
                     std::optional<Int128> goal = std::nullopt);
  std::optional<std::size_t> select_improving_edge(std::size_t variable, int direction,
                                                   bool use_blands_rule);
  void apply_ratio_test(std::size_t edge, int sign, std::optional<BlockingBound>& blocking);
  /// Moves along `edge` until `variable` is at `value`, and makes the edge that variable's.
  void pivot(std::size_t edge, std::size_t variable, Int128 value);

  const Box* box_;
  StepBudget* budget_;
  std::size_t enforced_count_ = 0;  ///< The number of x[i] whose bounds are enforced so far.
  std::size_t variable_count_;
  std::size_t column_length_;
  std::vector<Edge> edges_;
  std::vector<Int128> entries_;
  Int128 denominator_ = 1;
};

}  // namespace stridewise::solver
