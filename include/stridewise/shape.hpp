#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>

#include "stridewise/dims.hpp"
#include "stridewise/export.hpp"
#include "stridewise/result.hpp"

namespace stridewise {

/// At most 64 extents, none negative, whose non-zero ones multiply to at most 2^63-1.
class STRIDEWISE_API Shape {
 public:
  /// A scalar.
  Shape() {}
  static Result<Shape> of(const Dims& extents);

  std::size_t rank() const { return extents_.size(); }
  const Dims& extents() const { return extents_; }
  Result<std::int64_t> extent(std::int64_t axis) const;
  std::int64_t element_count() const {
    std::int64_t count = 1;
    for (const std::int64_t extent : extents_) count *= extent;
    return count;
  }
  bool is_scalar() const { return extents_.empty(); }
  bool is_empty() const { return element_count() == 0; }
  std::size_t hash() const;

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  friend class Layout;
  friend struct LayoutFields;
  Dims extents_;
};

/// The common shape; a scalar if there are none.
STRIDEWISE_API Result<Shape> broadcast(std::span<const Shape> shapes);
STRIDEWISE_API Result<Shape> broadcast(const Shape& a, const Shape& b);

STRIDEWISE_API std::string to_string(const Shape& shape);
STRIDEWISE_API std::ostream& operator<<(std::ostream& out, const Shape& shape);

}  // namespace stridewise

template <>
struct std::hash<stridewise::Shape> {
  std::size_t operator()(const stridewise::Shape& shape) const { return shape.hash(); }
};

template <>
struct std::formatter<stridewise::Shape> : stridewise::ToStringFormatter {};
