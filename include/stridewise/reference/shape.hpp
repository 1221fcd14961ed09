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

namespace stridewise::reference {

/// The specification of stridewise::Shape, with the same interface.
class STRIDEWISE_API Shape {
 public:
  /// A scalar.
  Shape() = default;
  static Result<Shape> of(const Dims& extents);

  std::size_t rank() const { return extents_.size(); }
  const Dims& extents() const { return extents_; }
  Result<std::int64_t> extent(std::int64_t axis) const;
  std::int64_t element_count() const;
  bool is_scalar() const { return extents_.empty(); }
  bool is_empty() const;
  std::size_t hash() const;

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  friend class Layout;
  friend struct ExactLayout;
  Dims extents_;
};

/// The common shape; a scalar if there are none.
STRIDEWISE_API Result<Shape> broadcast(std::span<const Shape> shapes);
STRIDEWISE_API Result<Shape> broadcast(const Shape& a, const Shape& b);

STRIDEWISE_API std::string to_string(const Shape& shape);
STRIDEWISE_API std::ostream& operator<<(std::ostream& out, const Shape& shape);

}  // namespace stridewise::reference

template <>
struct std::hash<stridewise::reference::Shape> {
  std::size_t operator()(const stridewise::reference::Shape& shape) const { return shape.hash(); }
};

template <>
struct std::formatter<stridewise::reference::Shape> : stridewise::ToStringFormatter {};
