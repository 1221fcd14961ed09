#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "overlap/exact.hpp"

namespace stridewise::solver {

using Point = std::vector<Int128>;

/// The integers from `low` to `high`.
struct Interval {
  Int128 low = 0;
  Int128 high = 0;
};
using Box = std::vector<Interval>;

/// `point -= times * vector`.
void subtract_multiple(Point& point, Int128 multiplier, const Point& vector, StepBudget& budget);

/// A lattice basis, kept LLL-reduced in the metric that makes a box a cube.
///
/// Vectors change only by swaps and by adding exact integer multiples of one another. So rounding
/// errors can leave the basis poorly reduced, but never change the lattice.
class ReducedBasis {
 public:
  ReducedBasis(const Box& box, StepBudget& budget);

  /// Adds a vector that is independent of the others.
  void add(Point vector);

  /// Moves `point` by a lattice vector to near the origin (Babai's nearest plane).
  void size_reduce(Point& point);

  /// Roughly from the shortest to the longest.
  std::span<const Point> vectors() const { return vectors_; }

 private:
  /// A vector in floating point, split along the residues of the vectors before it (Gram-Schmidt).
  struct Projection {
    std::vector<double> components;  ///< In units of each residue.
    std::vector<double> residue;     ///< The part orthogonal to all of them.
    double squared_residue = 0;
  };

  /// Returns the squared length of `point`.
  double project(const Point& point, std::size_t count, Projection& projection);
  /// Shortens `point` by the first `count` vectors, and projects the result.
  void size_reduce(Point& point, std::size_t count, Projection& projection);

  StepBudget& budget_;
  std::vector<double> weights_;
  std::vector<Point> vectors_;
  std::vector<Projection> projections_;
};

}  // namespace stridewise::solver
