#pragma once

#include <deque>
#include <stridewise/oracle/kit.hpp>
#include <string>
#include <variant>

#if __has_include(<xtensor/containers/xarray.hpp>)  // Release 0.26 moved the headers.
#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#else
#include <xtensor/xarray.hpp>
#include <xtensor/xmanipulation.hpp>
#include <xtensor/xtensor.hpp>
#endif

#include "xtensor_snippets.hpp"

namespace stridewise::adapters {

inline const std::string xtensor_version = std::to_string(XTENSOR_VERSION_MAJOR) + '.' +
                                           std::to_string(XTENSOR_VERSION_MINOR) + '.' +
                                           std::to_string(XTENSOR_VERSION_PATCH);

using oracle::as;

struct Xtensor {
  using Item = int;
  using Array = xt::xarray<Item>;
  using Sizes = xt::dynamic_shape<std::size_t>;
  using Strides = xt::dynamic_shape<std::ptrdiff_t>;
  using Tensor = xt::xstrided_view<Array&, Sizes>;
  using Slice = xt::xstrided_slice<std::ptrdiff_t>;
  std::deque<Array> arrays;

  // Axes and extents are unsigned, a diagonal's offset is an int, and few functions promise checks.
  static oracle::Dialect dialect() {
    return {.library = "xtensor",
            .version = xtensor_version,
            .lacks = {"negative_axes", "negative_extents", "diagonal.wild_unused_strides",
                      "as_strided.checks", "flip.checks", "unsqueeze.checks", "index.checks",
                      "diagonal.checks"},
            .copies = {"broadcast_to", "diagonal"}};
  }
  static oracle::Snippets snippets() { return get_xtensor_snippets(); }

  Tensor base(std::span<Item> data, const Dims& shape) {
    arrays.assign(1, Array::from_shape(as<Sizes>(shape)));
    std::ranges::copy(data, arrays[0].data());
    return to_strided_view(arrays[0], arrays[0]);
  }
  Tensor apply(Tensor& x, const op::AsStrided& op) {
    return xt::strided_view(x.expression(), as<Sizes>(op.shape), as<Strides>(op.strides),
                            op.offset);
  }
  Tensor apply(Tensor& x, const op::Permute& op) {
    return rebind_view(x, xt::transpose(x, as<Sizes>(op.axes), xt::check_policy::full()));
  }
  Tensor apply(Tensor& x, op::Flip op) { return rebind_view(x, xt::flip(x, op.axis)); }
  Tensor apply(Tensor& x, op::Unsqueeze op) { return rebind_view(x, xt::expand_dims(x, op.axis)); }
  Tensor apply(Tensor& x, op::Squeeze op) {
    return op.axis ? rebind_view(x, xt::squeeze(x, Sizes(1, *op.axis), xt::check_policy::full()))
                   : rebind_view(x, xt::squeeze(x));
  }
  Tensor apply(Tensor& x, const op::Index& op) {
    xt::xstrided_slice_vector slices;
    for (auto item : op.items) std::visit([&](auto i) { slices.push_back(to_slice(i)); }, item);
    return rebind_view(x, xt::strided_view(x, slices));
  }
  Tensor apply(Tensor& x, const op::BroadcastTo& op) {
    return materialize(xt::broadcast(x, as<Sizes>(op.shape)));
  }
  Tensor apply(Tensor& x, op::Diagonal op) {
    return materialize(xt::diagonal(x, static_cast<int>(op.offset), op.axis0, op.axis1));
  }
  oracle::Description describe(Tensor& x) {
    return {as<Dims>(x.shape()), as<Dims>(x.strides()), x.data_offset()};
  }
  void read(Tensor& x, std::span<Item> out) { std::ranges::copy(Array(x).storage(), out.data()); }
  void write(Tensor& x, Item value) { x = value; }
  void copy(Tensor& to, Tensor& from) { to = from; }
  void storage(Tensor& x, std::span<Item> out) { std::ranges::copy(x.storage(), out.data()); }

  // Each of xtensor's views has a type of its own, so its fields go into one plain strided view.
  static Tensor to_strided_view(Array& array, const auto& v) {
    return {array, as<Sizes>(v.shape()), as<Strides>(v.strides()), v.data_offset(), v.layout()};
  }
  static Tensor rebind_view(Tensor& x, const auto& view) {
    return to_strided_view(x.expression(), view);
  }
  Tensor materialize(const auto& lazy) {
    Array& array = arrays.emplace_back(lazy);
    return to_strided_view(array, array);
  }
  static Slice to_slice(std::int64_t index) { return index; }
  static Slice to_slice(NewAxis /*item*/) { return xt::newaxis(); }
  static Slice to_slice(Ellipsis /*item*/) { return xt::ellipsis(); }
  static Slice to_slice(const Range& range) {
    using Part = std::variant<xt::placeholders::xtuph, std::ptrdiff_t>;
    const auto part = [](auto value) { return value ? Part(*value) : Part(); };
    const auto make = [](auto... parts) -> Slice { return xt::range(parts...); };
    return std::visit(make, part(range.start), part(range.stop), part(range.step));
  }
};

}  // namespace stridewise::adapters
