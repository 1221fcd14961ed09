#include "overlap/basis.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace stridewise::solver {
namespace {

/// Lovasz's constant. Near 1, since a better basis saves far more branching than it costs.
constexpr double lovasz_delta = 0.99;

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

void subtract_multiple(Point& point, Int128 multiplier, const Point& vector, StepBudget& budget) {
  budget.consume(point.size() + 4);
  for (std::size_t i = 0; i < point.size(); ++i) {
    point[i] = subtract_product(point[i], multiplier, vector[i], budget);
  }
}

ReducedBasis::ReducedBasis(const Box& box, StepBudget& budget) : budget_(budget) {
  weights_.reserve(box.size());
  vectors_.reserve(box.size());
  projections_.reserve(box.size());
  for (const Interval& interval : box)
    weights_.push_back(1 / (to_double(interval.high - interval.low) + 0.5));
}

void ReducedBasis::add(Point vector) {
  vectors_.push_back(std::move(vector));
  projections_.emplace_back();
  for (std::size_t k = vectors_.size() - 1; k < vectors_.size() && !budget_.is_stopped();) {
    Projection& current = projections_[k];
    size_reduce(vectors_[k], k, current);
    const double last_component = k == 0 ? 0 : current.components[k - 1];
    if (k > 0 && current.squared_residue < (lovasz_delta - last_component * last_component) *
                                               projections_[k - 1].squared_residue) {
      std::swap(vectors_[k], vectors_[k - 1]);
      --k;
    } else {
      ++k;
    }
  }
}

void ReducedBasis::size_reduce(Point& point) {
  Projection projection;
  if (!budget_.is_stopped()) size_reduce(point, vectors_.size(), projection);
}

double ReducedBasis::project(const Point& point, std::size_t count, Projection& projection) {
  budget_.consume((count + 2) * (point.size() / 4 + 2));
  std::vector<double>& residue = projection.residue;
  residue.resize(point.size());
  projection.components.resize(count);
  for (std::size_t i = 0; i < point.size(); ++i) residue[i] = to_double(point[i]) * weights_[i];
  const double squared_length = dot(residue, residue);
  for (std::size_t j = 0; j < count; ++j) {
    const Projection& earlier = projections_[j];
    const double component = dot(residue, earlier.residue) / earlier.squared_residue;
    for (std::size_t i = 0; i < point.size(); ++i) residue[i] -= component * earlier.residue[i];
    projection.components[j] = component;
  }
  projection.squared_residue = dot(residue, residue);
  return squared_length;
}

void ReducedBasis::size_reduce(Point& point, std::size_t count, Projection& projection) {
  double squared_length = project(point, count, projection);
  while (!budget_.is_stopped()) {
    bool large_step = false;
    for (std::size_t j = count; j-- > 0;) {
      const double size = std::abs(projection.components[j]);
      if (size <= 0.51) continue;
      if (!(size < 0x1p125)) return budget_.mark_overflow();  // Also for NaN.
      const double multiplier = std::round(projection.components[j]);
      subtract_multiple(point, static_cast<Int128>(multiplier), vectors_[j], budget_);
      projection.components[j] -= multiplier;
      for (std::size_t i = 0; i < j; ++i) {
        projection.components[i] -= multiplier * projections_[j].components[i];
      }
      large_step |= size > 0x1p10;
    }
    // A large step cancels most of the 53 mantissa bits, so project again while the length
    // decreases.
    if (!large_step) return;
    const double before = std::exchange(squared_length, project(point, count, projection));
    if (squared_length > before / 4) return;
  }
}

}  // namespace stridewise::solver
