#pragma once

#include <stridewise/layout.hpp>
#include <stridewise/oracle/kit.hpp>

/// A library in which flip, transpose and unsqueeze do nothing.
struct FaultyGrid {
  using Tensor = stridewise::Layout;

  static stridewise::oracle::Dialect dialect() {
    return {.library = "faulty", .version = "1", .lacks = {"checks"}};
  }
  static stridewise::Result<Tensor> base(const stridewise::Dims& shape) {
    return Tensor::row_major(shape);
  }
  static Tensor apply(Tensor x, const stridewise::op::Flip& /*op*/) { return x; }
  static Tensor apply(Tensor x, const stridewise::op::Transpose& /*op*/) { return x; }
  static Tensor apply(Tensor x, const stridewise::op::Unsqueeze& /*op*/) { return x; }
  static stridewise::oracle::Description describe(const Tensor& x) {
    return {x.extents(), x.strides(), x.offset()};
  }
};
