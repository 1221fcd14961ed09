// Each view operation at rank 4, against xtensor's nearest equivalent at run-time rank. The
// arguments of both are constructed beforehand, and hidden from the optimizer.

#include <benchmark/benchmark.h>

#include <string>
#include <xtensor/xarray.hpp>
#include <xtensor/xbroadcast.hpp>
#include <xtensor/xbuilder.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xstrided_view.hpp>

#include "measure.hpp"
#include "stridewise/layout.hpp"

namespace {

using namespace stridewise;
using bench::measure;
using Array = xt::xarray<float>;
using Sizes = Array::shape_type;
using Slices = xt::xstrided_slice_vector;

const Dims extents = {6, 1, 8, 8};

template <class Op>
void register_without_baseline(const Op& op) {
  measure(
      std::string(Op::name) + "/stridewise",
      [](const Layout& layout, const Op& operation) { return layout | operation; },
      Layout::row_major(extents).value(), op);
}

template <class Op, class Argument, class Baseline>
void register_with_baseline(const Op& op, const Argument& argument, Baseline baseline) {
  register_without_baseline(op);
  measure(std::string(Op::name) + "/xtensor", baseline,
          Array::from_shape(Sizes(extents.begin(), extents.end())), argument);
}

void register_all() {
  const xt::check_policy::full checked;
  const auto permuted = [=](Array& a, const Sizes& axes) {
    return xt::transpose(a, axes, checked);
  };
  const auto sliced = [](Array& a, const Slices& slices) { return xt::strided_view(a, slices); };
  const auto reshaped = [](Array& a, const Sizes& shape) { return xt::reshape_view(a, shape); };

  register_with_baseline(permute({2, 0, 3, 1}), Sizes{2, 0, 3, 1}, permuted);
  register_with_baseline(transpose(0, 2), Sizes{2, 1, 0, 3}, permuted);
  register_with_baseline(move_axis(0, 2), Sizes{1, 2, 0, 3}, permuted);
  register_with_baseline(slice(2, {1, 7, 2}), Slices{xt::all(), xt::all(), xt::range(1, 7, 2)},
                         sliced);
  register_with_baseline(select(2, 3), Slices{xt::all(), xt::all(), 3}, sliced);
  register_with_baseline(index({Range{1, 5, 2}, ellipsis, new_axis, 3}),
                         Slices{xt::range(1, 5, 2), xt::ellipsis(), xt::newaxis(), 3}, sliced);
  register_with_baseline(flip(2), std::size_t{2},
                         [](Array& a, std::size_t axis) { return xt::flip(a, axis); });
  register_with_baseline(squeeze(1), std::size_t{1},
                         [=](Array& a, std::size_t axis) { return xt::squeeze(a, axis, checked); });
  register_with_baseline(unsqueeze(2), std::size_t{2},
                         [](Array& a, std::size_t axis) { return xt::expand_dims(a, axis); });
  register_with_baseline(broadcast_to({6, 5, 8, 8}), Sizes{6, 5, 8, 8},
                         [](Array& a, const Sizes& shape) { return xt::broadcast(a, shape); });
  register_with_baseline(view({3, 4, 2, 16}), Sizes{3, 4, 2, 16}, reshaped);
  register_with_baseline(flatten(2, 3), Sizes{6, 1, 64}, reshaped);
  register_with_baseline(unflatten(2, {2, 4}), Sizes{6, 1, 2, 4, 8}, reshaped);
  register_with_baseline(diagonal(2, 3, 1), 1,
                         [](Array& a, int offset) { return xt::diagonal(a, offset, 2, 3); });
  register_with_baseline(as_strided({3, 2, 4, 4}, {128, 64, 16, 2}, 1),
                         std::pair(Sizes{3, 2, 4, 4}, Array::strides_type{128, 64, 16, 2}),
                         [](Array& a, const auto& fields) {
                           return xt::strided_view(a, Sizes(fields.first),
                                                   Array::strides_type(fields.second), 1);
                         });

  register_without_baseline(broadcast_with({5, 1, 8}));
  register_without_baseline(unfold(2, 3, 2));
  register_without_baseline(reinterpret(4, 8));
  register_without_baseline(coalesce());
}

const bool registered = (register_all(), true);

}  // namespace
