#include "stridewise/kv_cache.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>

#include "core/kv_errors.hpp"
#include "layout/arithmetic.hpp"

namespace stridewise {
namespace {

using errors::kv_cache;

/// The token, head and dimension axes, counted from the front.
struct ResolvedAxes {
  std::size_t token;
  std::optional<std::size_t> head;
  std::size_t dimension;
};

std::size_t get_min_rank(KvAxes axes) { return axes.head == no_head_axis ? 2 : 3; }

Result<ResolvedAxes> resolve_axes(KvAxes axes, std::size_t rank) {
  if (rank < get_min_rank(axes)) return errors::too_few_axes(kv_cache, rank, get_min_rank(axes));
  const bool has_head = axes.head != no_head_axis;
  InlineVector<std::size_t> resolved;
  for (const std::int64_t axis :
       has_head ? Dims{axes.token, axes.head, axes.dimension} : Dims{axes.token, axes.dimension}) {
    const std::size_t index = normalize_index(axis, rank);
    if (index >= rank) return errors::axis_out_of_range(kv_cache, axis, rank);
    if (std::ranges::contains(resolved, index)) return errors::repeated_axis(kv_cache, index);
    resolved.push_back(index);
  }
  return ResolvedAxes{resolved.front(), has_head ? std::optional(resolved[1]) : std::nullopt,
                      resolved.back()};
}

/// Whether the stride of each axis is larger than the span of the axes after it.
bool are_axes_nested(const Layout& layer) {
  if (layer.is_empty()) return true;
  std::uint64_t span = 0;
  for (const auto [extent, stride] :
       std::views::zip(layer.extents(), layer.strides()) | std::views::reverse) {
    if (extent == 1) continue;
    if (magnitude(stride) <= span) return false;
    span += magnitude(extent - 1) * magnitude(stride);
  }
  return true;
}

Result<void> check_ranks(std::span<const Layout> layers, std::size_t min_rank) {
  if (layers.empty()) return errors::no_layers();
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].rank() < min_rank)
      return errors::layer_has_too_few_axes(i, layers[i].rank(), min_rank);
  }
  return {};
}

Result<void> check_shapes(std::span<const Layout> layers) {
  for (std::size_t i = 1; i < layers.size(); ++i) {
    if (layers[i].shape() != layers[0].shape()) {
      return errors::layer_shape_differs(i, layers[i].extents(), layers[0].extents());
    }
  }
  return {};
}

KvFormat detect_format(const Layout& layer, const ResolvedAxes& resolved_axes) {
  if (layer.is_empty()) return KvFormat::both;
  const auto [token, head, dimension] = resolved_axes;
  const auto can_be_outer = [&](std::optional<std::size_t> outer,
                                std::optional<std::size_t> inner) {
    return !outer || !inner || layer.extents()[*outer] == 1 || layer.extents()[*inner] == 1 ||
           magnitude(layer.strides()[*outer]) > magnitude(layer.strides()[*inner]);
  };
  if (!can_be_outer(token, dimension) || !can_be_outer(head, dimension)) return KvFormat::unknown;
  if (can_be_outer(token, head)) return can_be_outer(head, token) ? KvFormat::both : KvFormat::nhd;
  return can_be_outer(head, token) ? KvFormat::hnd : KvFormat::unknown;
}

}  // namespace

Result<Shape> validate_kv_cache(std::span<const Layout> layers) {
  if (const Result<void> ranks = check_ranks(layers, 2); !ranks) return ranks.error();
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!layers[i].strides_descend()) {
      return errors::layer_strides_not_descending(i, layers[i].extents(), layers[i].strides());
    }
    if (!are_axes_nested(layers[i])) {
      return errors::layer_axes_overlap(i, layers[i].extents(), layers[i].strides());
    }
  }
  if (const Result<void> shapes = check_shapes(layers); !shapes) return shapes.error();
  return layers[0].shape();
}

Result<KvFormat> kv_format(std::span<const Layout> layers, KvAxes axes) {
  if (const Result<void> ranks = check_ranks(layers, get_min_rank(axes)); !ranks)
    return ranks.error();
  const Result<ResolvedAxes> resolved_axes = resolve_axes(axes, layers[0].rank());
  if (!resolved_axes) return resolved_axes.error();
  if (const Result<void> shapes = check_shapes(layers); !shapes) return shapes.error();
  const KvFormat first = detect_format(layers[0], *resolved_axes);
  for (std::size_t i = 1; i < layers.size(); ++i) {
    const KvFormat format = detect_format(layers[i], *resolved_axes);
    if (format != first) return errors::layer_format_differs(i, format, first);
  }
  return first;
}

Result<Layout> kv_shard(const Layout& layer, TensorParallel worker, KvAxes axes) {
  const Result<ResolvedAxes> resolved_axes = resolve_axes(axes, layer.rank());
  if (!resolved_axes) return resolved_axes.error();
  const std::int64_t workers = worker.world_size;
  if (workers < 1) return errors::below_minimum(kv_cache, "world_size", workers, 1);
  const std::int64_t heads = resolved_axes->head ? layer.extents()[*resolved_axes->head] : 1;
  const bool splits_heads = heads % workers == 0;
  if (!splits_heads && workers % heads != 0) return errors::uneven_heads(heads, workers);
  if (worker.rank < 0 || worker.rank >= workers) return errors::worker_out_of_range(worker);
  if (!resolved_axes->head) return layer;
  const std::int64_t count = splits_heads ? heads / workers : 1;
  const std::int64_t first = splits_heads ? worker.rank * count : worker.rank / (workers / heads);
  return layer | slice(axes.head, {.start = first, .stop = first + count});
}

Result<Layout> kv_layout(const Dims& extents, KvFormat format, KvAxes axes) {
  if (extents.size() > max_rank) return errors::too_many_axes(kv_cache, extents.size());
  const Result<ResolvedAxes> resolved_axes = resolve_axes(axes, extents.size());
  if (!resolved_axes) return resolved_axes.error();
  if (format != KvFormat::nhd && format != KvFormat::hnd)
    return errors::invalid_target_format(format);
  InlineVector<std::size_t> slowest_first = {resolved_axes->token, resolved_axes->dimension};
  if (resolved_axes->head)
    slowest_first.insert_at(format == KvFormat::nhd ? 1 : 0, *resolved_axes->head);
  InlineVector<std::size_t> positions = slowest_first;
  std::ranges::sort(positions);
  order::AxisOrder order{Dims(extents.size())};
  std::ranges::iota(order.axes, 0);
  for (const auto [position, axis] : std::views::zip(positions, slowest_first)) {
    order.axes[position] = static_cast<std::int64_t>(axis);
  }
  return Layout::of(extents, std::move(order));
}

Result<Layout> convert_kv_cache(std::span<std::byte> destination, KvFormat format,
                                std::span<const std::byte> source, const Layout& source_layout,
                                std::int64_t item_size, KvAxes axes, CopyOptions options) {
  Result<Layout> layout = kv_layout(source_layout.extents(), format, axes);
  if (!layout) return layout;
  const Result<void> copied = copy(destination, *layout, source, source_layout, item_size, options);
  if (!copied) return copied.error();
  return layout;
}

}  // namespace stridewise
