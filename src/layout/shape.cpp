#include "stridewise/shape.hpp"

#include <ostream>

#include "core/hash.hpp"
#include "layout/checks.hpp"
#include "stridewise/notation.hpp"

namespace stridewise {

Result<Shape> Shape::of(const Dims& extents) {
  if (!is_valid_shape(extents)) return make_shape_error("shape", extents);
  Shape shape;
  shape.extents_ = extents;
  return shape;
}

Result<std::int64_t> Shape::extent(std::int64_t axis) const {
  const std::size_t normalized = normalize_index(axis, rank());
  if (normalized >= rank()) return errors::axis_out_of_range("extent", axis, rank());
  return extents_[normalized];
}

std::size_t Shape::hash() const { return hash_dims(extents_); }

std::string to_string(const Shape& shape) { return to_string(shape.extents()); }

std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << to_string(shape); }

}  // namespace stridewise
