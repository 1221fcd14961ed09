#include "stridewise/reference/shape.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include "core/hash.hpp"
#include "reference/exact.hpp"
#include "stridewise/notation.hpp"

namespace stridewise::reference {

Result<Shape> Shape::of(const Dims& extents) { return ExactLayout::make_shape("shape", extents); }

Result<std::int64_t> Shape::extent(std::int64_t axis) const {
  const auto position = normalize_axis("extent", axis, rank());
  if (!position) return position.error();
  return extents_[*position];
}

std::int64_t Shape::element_count() const {
  return static_cast<std::int64_t>(compute_product(extents_));
}

bool Shape::is_empty() const { return std::ranges::count(extents_, 0) > 0; }

std::size_t Shape::hash() const { return hash_dims(extents_); }

Result<Dims> broadcast_extents(const Dims& a, const Dims& b) {
  Dims common(std::max(a.size(), b.size()));
  for (std::size_t axis_from_end = 1; axis_from_end <= common.size(); ++axis_from_end) {
    const std::int64_t from_a = axis_from_end <= a.size() ? a[a.size() - axis_from_end] : 1;
    const std::int64_t from_b = axis_from_end <= b.size() ? b[b.size() - axis_from_end] : 1;
    if (from_a != from_b && from_a != 1 && from_b != 1)
      return errors::no_common_shape(a, b, axis_from_end);
    common[common.size() - axis_from_end] = from_a == 1 ? from_b : from_a;
  }
  return common;
}

Result<Shape> broadcast(std::span<const Shape> shapes) {
  Result<Dims> common = Dims{};
  for (const Shape& shape : shapes) {
    common = broadcast_extents(*common, shape.extents());
    if (!common) return common.error();
  }
  return ExactLayout::make_shape("broadcast", *common);
}

Result<Shape> broadcast(const Shape& a, const Shape& b) { return broadcast(std::array{a, b}); }

std::string to_string(const Shape& shape) { return stridewise::to_string(shape.extents()); }

std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << to_string(shape); }

}  // namespace stridewise::reference
