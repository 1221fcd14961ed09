#pragma once

#include <stridewise/oracle/kit.hpp>

/// A shape-and-strides type that can only flip, and checks nothing.
template <bool MovesOffset>
struct Grid {
  struct Tensor {
    stridewise::Dims shape;
    stridewise::Dims strides;
    std::int64_t offset = 0;
  };

  static stridewise::oracle::Dialect dialect() {
    return {.library = "grid", .version = "1", .lacks = {"checks", "negative_axes", "empty"}};
  }

  static Tensor base(const stridewise::Dims& shape) {
    Tensor x{shape, stridewise::Dims(shape.size(), 1)};
    for (std::size_t axis = shape.size(); axis-- > 1;)
      x.strides[axis - 1] = x.strides[axis] * shape[axis];
    return x;
  }

  static Tensor apply(Tensor x, const stridewise::op::Flip& flip) {
    if (MovesOffset) x.offset += (x.shape[flip.axis] - 1) * x.strides[flip.axis];
    x.strides[flip.axis] *= -1;
    return x;
  }

  static stridewise::oracle::Description describe(const Tensor& x) {
    return {x.shape, x.strides, x.offset};
  }
};
