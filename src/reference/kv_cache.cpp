#include "stridewise/reference/kv_cache.hpp"

#include <algorithm>
#include <vector>

#include "core/kv_errors.hpp"
#include "reference/exact.hpp"
#include "stridewise/reference/copy.hpp"

namespace stridewise::reference {
namespace {

using errors::kv_cache;
using Axes = std::vector<std::int64_t>;

/// The axes that the cache has, in a format's order from slowest to fastest.
Axes get_axis_order(KvFormat format, KvAxes axes) {
  if (axes.head == no_head_axis) return {axes.token, axes.dimension};
  return format == KvFormat::nhd ? Axes{axes.token, axes.head, axes.dimension}
                                 : Axes{axes.head, axes.token, axes.dimension};
}

/// The same axes, counted from the front.
Result<KvAxes> normalize_kv_axes(KvAxes axes, std::size_t rank) {
  const Axes kv_axis_list = get_axis_order(KvFormat::nhd, axes);
  if (rank < kv_axis_list.size()) return errors::too_few_axes(kv_cache, rank, kv_axis_list.size());
  const auto count = static_cast<std::int64_t>(rank);
  Axes resolved;
  for (const std::int64_t axis : kv_axis_list) {
    if (axis < -count || axis >= count) return errors::axis_out_of_range(kv_cache, axis, rank);
    resolved.push_back((axis + count) % count);
    if (std::ranges::count(resolved, resolved.back()) > 1) {
      return errors::repeated_axis(kv_cache, resolved.back());
    }
  }
  return KvAxes{resolved.front(), resolved.size() == 3 ? resolved[1] : no_head_axis,
                resolved.back()};
}

/// Whether, for some axis, the address ranges of two consecutive indices intersect.
bool has_overlapping_axes(const Layout& layer) {
  if (layer.is_empty()) return false;
  for (Layout outer = layer; !outer.is_scalar();) {
    const Layout inner = *(outer | select(0, 0));
    const Integer span = Integer(*inner.highest_address()) - *inner.lowest_address();
    if (outer.extents()[0] > 1 && abs(Integer(outer.strides()[0])) <= span) return true;
    outer = inner;
  }
  return false;
}

/// Whether the strides in use strictly decrease in magnitude along `order`.
bool has_axis_order(const Layout& layer, const Axes& order) {
  std::vector<Integer> steps;
  for (const std::int64_t axis : order) {
    if (!layer.is_empty() && layer.extents()[axis] > 1) {
      steps.push_back(abs(Integer(layer.strides()[axis])));
    }
  }
  return std::adjacent_find(steps.begin(), steps.end(), std::less_equal()) == steps.end();
}

KvFormat detect_format(const Layout& layer, KvAxes axes) {
  const bool nhd = has_axis_order(layer, get_axis_order(KvFormat::nhd, axes));
  const bool hnd = has_axis_order(layer, get_axis_order(KvFormat::hnd, axes));
  if (nhd && hnd) return KvFormat::both;
  if (nhd) return KvFormat::nhd;
  return hnd ? KvFormat::hnd : KvFormat::unknown;
}

/// The index of the first layer that satisfies `predicate`, if any.
std::optional<std::size_t> find_layer(std::span<const Layout> layers,
                                      const std::function<bool(const Layout&)>& predicate) {
  const auto found = std::ranges::find_if(layers, predicate);
  if (found == layers.end()) return std::nullopt;
  return found - layers.begin();
}

Result<Shape> get_common_shape(std::span<const Layout> layers) {
  const Shape& shape = layers[0].shape();
  if (const auto i = find_layer(layers, [&](auto& layer) { return layer.shape() != shape; })) {
    return errors::layer_shape_differs(*i, layers[*i].extents(), shape.extents());
  }
  return shape;
}

}  // namespace

Result<Shape> validate_kv_cache(std::span<const Layout> layers) {
  if (layers.empty()) return errors::no_layers();
  if (const auto i = find_layer(layers, [](auto& layer) { return layer.rank() < 2; })) {
    return errors::layer_has_too_few_axes(*i, layers[*i].rank(), 2);
  }
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layout& layer = layers[i];
    if (!layer.strides_descend())
      return errors::layer_strides_not_descending(i, layer.extents(), layer.strides());
    if (has_overlapping_axes(layer))
      return errors::layer_axes_overlap(i, layer.extents(), layer.strides());
  }
  return get_common_shape(layers);
}

Result<KvFormat> kv_format(std::span<const Layout> layers, KvAxes axes) {
  if (layers.empty()) return errors::no_layers();
  const std::size_t min_rank = get_axis_order(KvFormat::nhd, axes).size();
  if (const auto i = find_layer(layers, [&](auto& layer) { return layer.rank() < min_rank; })) {
    return errors::layer_has_too_few_axes(*i, layers[*i].rank(), min_rank);
  }
  const Result<KvAxes> resolved = normalize_kv_axes(axes, layers[0].rank());
  if (!resolved) return resolved.error();
  if (const Result<Shape> shape = get_common_shape(layers); !shape) return shape.error();
  const KvFormat format = detect_format(layers[0], *resolved);
  if (const auto i = find_layer(
          layers, [&](auto& layer) { return detect_format(layer, *resolved) != format; })) {
    return errors::layer_format_differs(*i, detect_format(layers[*i], *resolved), format);
  }
  return format;
}

Result<Layout> kv_shard(const Layout& layer, TensorParallel worker, KvAxes axes) {
  const Result<KvAxes> resolved = normalize_kv_axes(axes, layer.rank());
  if (!resolved) return resolved.error();
  const auto [rank, world_size] = worker;
  if (world_size < 1) return errors::below_minimum(kv_cache, "world_size", world_size, 1);
  const bool has_head = resolved->head != no_head_axis;
  const std::int64_t heads = has_head ? layer.extents()[resolved->head] : 1;
  if (heads % world_size != 0 && world_size % heads != 0) {
    return errors::uneven_heads(heads, world_size);
  }
  if (rank < 0 || rank >= world_size) return errors::worker_out_of_range(worker);
  if (!has_head) return layer;
  // The heads that intersect the worker's part of the interval [0, heads).
  const Integer start = Integer(rank) * heads / world_size;
  const Integer stop = ((Integer(rank) + 1) * heads + world_size - 1) / world_size;
  return layer | slice(resolved->head, {.start = static_cast<std::int64_t>(start),
                                        .stop = static_cast<std::int64_t>(stop)});
}

Result<Layout> kv_layout(const Dims& extents, KvFormat format, KvAxes axes) {
  if (extents.size() > max_rank) return errors::too_many_axes(kv_cache, extents.size());
  const Result<KvAxes> resolved = normalize_kv_axes(axes, extents.size());
  if (!resolved) return resolved.error();
  if (format != KvFormat::nhd && format != KvFormat::hnd)
    return errors::invalid_target_format(format);
  // Row-major, except that the KV axes are permuted into the format's order.
  const Axes ordered_axes = get_axis_order(format, *resolved);
  auto next = ordered_axes.begin();
  Dims slowest_first;
  for (std::int64_t axis = 0; axis < std::ssize(extents); ++axis) {
    slowest_first.push_back(std::ranges::count(ordered_axes, axis) > 0 ? *next++ : axis);
  }
  return Layout::of(extents, order::AxisOrder{slowest_first});
}

Result<Layout> convert_kv_cache(std::span<std::byte> destination, KvFormat format,
                                std::span<const std::byte> source, const Layout& source_layout,
                                std::int64_t item_size, KvAxes axes) {
  Result<Layout> converted = kv_layout(source_layout.extents(), format, axes);
  if (!converted) return converted;
  if (const auto copied = copy(destination, *converted, source, source_layout, item_size);
      !copied) {
    return copied.error();
  }
  return converted;
}

}  // namespace stridewise::reference
