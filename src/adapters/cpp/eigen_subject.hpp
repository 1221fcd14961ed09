#pragma once

#include <stridewise/oracle/kit.hpp>
#include <string>
#include <unsupported/Eigen/CXX11/Tensor>
#include <vector>

#include "eigen_snippets.hpp"

namespace stridewise::adapters {

/// Eigen's Tensor module has no views, so each operation is evaluated into new storage.
struct EigenTensor {
  using Item = int;
  struct Tensor {
    Dims shape;
    std::vector<Item> items;
  };
  template <std::size_t Rank>
  using Array = Eigen::Tensor<Item, static_cast<int>(Rank), Eigen::RowMajor>;
  template <std::size_t Rank>
  using Indices = Eigen::array<Eigen::Index, Rank>;

  static oracle::Dialect dialect();
  static oracle::Snippets snippets() { return get_eigen_snippets(); }

  static Tensor base(std::span<Item> data, const Dims& shape) {
    return {shape, {data.begin(), data.end()}};
  }

  static Tensor apply(Tensor& x, const op::Permute& op) {
    return evaluate(
        x, [&]<std::size_t Rank>(const auto& t) { return t.shuffle(to_indices<Rank>(op.axes)); });
  }
  static Tensor apply(Tensor& x, const op::Flip& op) {
    return evaluate(x, [&]<std::size_t Rank>(const auto& t) {
      Eigen::array<bool, Rank> reversed = {};
      reversed[op.axis] = true;
      return t.reverse(reversed);
    });
  }
  static Tensor apply(Tensor& x, const op::Slice& op) {
    Dims starts(x.shape.size(), 0);
    Dims stops = x.shape;
    Dims steps(x.shape.size(), 1);
    // Eigen clamps bounds, so the extreme values represent an omitted bound.
    const std::int64_t step = steps[op.axis] = op.range.step.value_or(1);
    starts[op.axis] = op.range.start.value_or(step > 0 ? -1 : INT64_MAX);
    stops[op.axis] = op.range.stop.value_or(step > 0 ? INT64_MAX : -1);
    return evaluate(x, [&]<std::size_t Rank>(const auto& t) {
      return t.stridedSlice(to_indices<Rank>(starts), to_indices<Rank>(stops),
                            to_indices<Rank>(steps));
    });
  }
  static Tensor apply(Tensor& x, const op::Select& op) {
    return evaluate<2>(x, [&]<std::size_t>(const auto& t) { return t.chip(op.index, op.axis); });
  }
  static Tensor apply(Tensor& x, const op::BroadcastTo& op) {
    Tensor aligned = x;
    while (aligned.shape.size() < op.shape.size()) aligned.shape.insert_at(0, 1);
    Dims repeats = op.shape;
    for (std::size_t i = 0; i < repeats.size(); ++i)
      repeats[i] = aligned.shape[i] == 1 ? repeats[i] : 1;
    return evaluate(aligned, [&]<std::size_t Rank>(const auto& t) {
      return t.broadcast(to_indices<Rank>(repeats));
    });
  }

  static oracle::Description describe(Tensor& x) { return {x.shape}; }
  static void read(Tensor& x, std::span<Item> out) { std::ranges::copy(x.items, out.begin()); }

  template <std::size_t Rank>
  static Indices<Rank> to_indices(const Dims& dims) {
    Indices<Rank> result = {};
    std::copy_n(dims.begin(), Rank, result.begin());
    return result;
  }

  /// Ranks are part of Eigen's types, so this tries each from `Rank` on.
  template <std::size_t Rank = 1>
  static Tensor evaluate(Tensor& x, const auto& operation) {
    if constexpr (Rank < 4) {
      if (x.shape.size() > Rank) return evaluate<Rank + 1>(x, operation);
    }
    const Eigen::TensorMap<Array<Rank>> map(x.items.data(), to_indices<Rank>(x.shape));
    const auto expression = operation.template operator()<Rank>(map);
    const Array<decltype(expression)::NumDimensions> result = expression;
    return {Dims(result.dimensions().begin(), result.dimensions().end()),
            {result.data(), result.data() + result.size()}};
  }
};

inline oracle::Dialect EigenTensor::dialect() {
  return {.library = "eigen",
#ifdef EIGEN_VERSION_STRING
          .version = EIGEN_VERSION_STRING,
#else
          .version = "3." + std::to_string(EIGEN_MAJOR_VERSION) + '.' +
                     std::to_string(EIGEN_MINOR_VERSION),
#endif
          // It asserts that a tensor to be broadcast is not empty.
          .lacks = {"checks", "negative_axes", "negative_indices", "broadcast_to.empty"},
          .copies = {"permute", "flip", "slice", "select", "broadcast_to"},
          .ranks = {{1, 2, 3, 4}}};
}

}  // namespace stridewise::adapters
