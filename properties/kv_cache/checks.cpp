#include "properties/kv_cache/checks.hpp"

#include <algorithm>
#include <vector>

#include "properties/harness/agreement.hpp"
#include "stridewise/kv_cache.hpp"
#include "stridewise/oracle/generate.hpp"
#include "stridewise/reference/kv_cache.hpp"

namespace stridewise::properties::kv_cache {
namespace {

using oracle::Scale;

Layout to_optimized(const reference::Layout& layout) {
  return Layout::strided(layout.extents(), layout.strides(), layout.offset()).value();
}

Dims generate_cache_extents(ChoiceSource& choices, Scale scale) {
  Dims extents = oracle::generate_extents(choices, scale);
  if (choices.next_bool(16)) return extents;
  while (extents.size() < 3) {
    const bool has_room = Shape::of(extents).value().element_count() < 100;
    const std::size_t position = choices.next_index(extents.size() + 1);
    extents.insert_at(position, has_room ? choices.pick({2, 4, 1, 6}) : 1);
    if (!Shape::of(extents)) extents = {};
  }
  return extents;
}

KvAxes generate_axes(ChoiceSource& choices, std::size_t rank) {
  if (rank < 3 || choices.next_bool(3))
    return choices.pick({kv_axes::nhd, kv_axes::nhd, kv_axes::hnd, kv_axes::mla});
  const auto count = static_cast<std::int64_t>(rank);
  Dims unused;
  for (std::int64_t axis = 0; axis < count; ++axis) unused.push_back(axis);
  const auto generate_axis = [&] {
    if (choices.next_bool(32)) {
      return choices.pick(
          {count, -count - 1, std::int64_t{0}, oracle::generate_edge_value(choices)});
    }
    const std::size_t position = choices.next_index(unused.size());
    const std::int64_t axis = unused[position];
    unused.erase_at(position);
    return choices.next_bool(2) ? axis - count : axis;
  };
  const KvAxes axes{generate_axis(), choices.next_bool(8) ? no_head_axis : generate_axis(),
                    generate_axis()};
  log_value("axes", Dims{axes.token, axes.head, axes.dimension});
  return axes;
}

KvFormat generate_format(ChoiceSource& choices) {
  const KvFormat format = choices.next_bool(16) ? choices.pick({KvFormat::both, KvFormat::unknown})
                                                : choices.pick({KvFormat::nhd, KvFormat::hnd});
  log_value("format", format);
  return format;
}

template <class L>
Result<KvFormat> detect_format(const L& layer, KvAxes axes) {
  return kv_format(std::span(&layer, 1), axes);
}

/// Whether the addresses ascend in row-major order, once every stride is made positive.
bool has_ascending_addresses(const Layout& layer) {
  if (layer.is_empty()) return true;
  Layout forward = layer;
  for (std::int64_t axis = 0; axis < std::ssize(layer.extents()); ++axis) {
    if (layer.strides()[axis] < 0) forward = (forward | flip(axis)).value();
  }
  // It is enough to compare the addresses on both sides of each axis's first carry.
  Dims before_carry(layer.rank());
  for (std::size_t axis = layer.rank(); axis-- > 0;) {
    Dims after_carry(layer.rank());
    after_carry[axis] = 1;
    if (layer.extents()[axis] > 1 &&
        *forward.address(after_carry) <= *forward.address(before_carry))
      return false;
    before_carry[axis] = layer.extents()[axis] - 1;
  }
  return true;
}

bool names_layer(const Error& error, std::size_t layer) {
  return error.message.find("layer " + std::to_string(layer) + ":") != std::string::npos;
}

}  // namespace

bool check_layer_validation(ChoiceSource& choices) {
  const Scale scale = choices.pick({Scale::small, Scale::any});
  const Dims extents = generate_cache_extents(choices, scale);
  const KvAxes axes = generate_axes(choices, extents.size());
  std::vector<reference::Layout> exact;
  std::vector<Layout> layers;
  for (auto count = choices.pick({1, 2, 3, 2, 3, 4, 4, 0}); count > 0; --count) {
    if (!exact.empty() && choices.next_bool(2)) {
      exact.push_back(exact.back());
    } else {
      const Dims layer_extents =
          choices.next_bool(12) ? generate_cache_extents(choices, scale) : extents;
      exact.push_back(oracle::generate_layout(choices, layer_extents, scale));
    }
    layers.push_back(to_optimized(exact.back()));
    log_value("layer", layers.back());
  }

  const auto require_consistent_result = [&](const auto& result, auto is_valid_layer) {
    const bool are_all_valid = !layers.empty() && std::ranges::all_of(layers, is_valid_layer);
    require(result.has_value() == are_all_valid, "a cache passes exactly when every layer does");
    if (are_all_valid || layers.empty() || result.error().code == ErrorCode::bad_axis) return;
    bool named = false;
    for (std::size_t i = 0; i < layers.size(); ++i) {
      named |= !is_valid_layer(layers[i]) && names_layer(result.error(), i);
    }
    require(named, "the error names an invalid layer");
  };
  const Result<Shape> shape = validate_kv_cache(layers);
  require(are_equivalent(shape, validate_kv_cache(exact)), "both validate alike");
  require(!shape || *shape == layers[0].shape(), "the common shape is that of the layers");
  require_consistent_result(shape, [&](const Layout& layer) {
    return layer.rank() >= 2 && layer.strides_descend() && has_ascending_addresses(layer) &&
           layer.shape() == layers[0].shape();
  });

  const Result<KvFormat> format = kv_format(layers, axes);
  require(format_value(format) == format_value(kv_format(exact, axes)), "both find one format");
  require_consistent_result(format, [&](const Layout& layer) {
    const Result<KvFormat> layer_format = detect_format(layer, axes);
    return layer_format && layer.shape() == layers[0].shape() &&
           *layer_format == detect_format(layers[0], axes).value_or(*layer_format);
  });
  return shape || format;
}

bool check_format_detection(ChoiceSource& choices) {
  Dims extents = generate_cache_extents(choices, choices.pick({Scale::small, Scale::any}));
  if (choices.next_bool(16)) extents.push_back(oracle::generate_edge_value(choices));
  log_value("extents", extents);
  const KvAxes axes = generate_axes(choices, extents.size());
  const KvFormat format = generate_format(choices);
  const Result<Layout> layer = kv_layout(extents, format, axes);
  require(are_equivalent(layer, reference::kv_layout(extents, format, axes)),
          "both lay a cache out alike");
  if (!layer) return false;

  require(layer->is_dense() && layer->required_size() == layer->element_count(), "it is dense");
  if (axes.head == no_head_axis) {
    require(detect_format(*layer, axes).value() == KvFormat::both,
            "without heads, it has both formats");
    return true;
  }
  const bool both = layer->is_empty() || layer->extent(axes.token).value() == 1 ||
                    layer->extent(axes.head).value() == 1;
  require(detect_format(*layer, axes).value() == (both ? KvFormat::both : format),
          "it is recognised");

  const Layout swapped = (*layer | transpose(axes.token, axes.head)).value();
  const KvFormat other = format == KvFormat::nhd ? KvFormat::hnd : KvFormat::nhd;
  require(detect_format(swapped, axes).value() == (both ? KvFormat::both : other) &&
              detect_format(swapped, {axes.head, axes.token, axes.dimension}).value() ==
                  (both ? KvFormat::both : format),
          "the format follows the roles of the axes");
  return true;
}

bool check_shard_heads(ChoiceSource& choices) {
  const Scale scale = choices.pick({Scale::small, Scale::any});
  const auto exact =
      oracle::generate_layout(choices, generate_cache_extents(choices, scale), scale);
  const Layout layer = to_optimized(exact);
  log_value("layer", layer);
  const KvAxes axes = generate_axes(choices, layer.rank());
  const std::int64_t heads = layer.extent(axes.head).value_or(1);
  const std::int64_t workers = choices.pick<std::int64_t>(
      {1, 2, heads, heads, heads / 2, heads % 1000 * 3, 12, oracle::generate_edge_value(choices)});
  const std::int64_t rank =
      choices.next_bool(16) || workers < 1
          ? choices.pick({std::int64_t{-1}, workers, std::int64_t{0}})
          : choices.pick({choices.next_in_range(0, workers - 1), workers - 1});
  log_value("worker and world size", Dims{rank, workers});
  const Result<Layout> shard = kv_shard(layer, {rank, workers}, axes);
  require(are_equivalent(shard, kv_shard(exact, {rank, workers}, axes)), "both give one shard");
  if (!shard) return false;
  if (axes.head == no_head_axis) {
    require(*shard == layer, "without heads, each worker has the whole layer");
    return true;
  }

  const std::int64_t count = heads == 0 ? 0 : std::max<std::int64_t>(heads / workers, 1);
  const auto first = static_cast<std::int64_t>(model::Int128{rank} * heads / workers);
  require(are_equivalent(shard, exact | slice(axes.head, {first, first + count})),
          "worker r of w has max(H / w, 1) heads from r H / w on");
  return true;
}

bool check_conversion(ChoiceSource& choices) {
  const auto exact =
      oracle::generate_layout(choices, generate_cache_extents(choices, Scale::small), Scale::small);
  const Layout layer = to_optimized(exact);
  log_value("layer", layer);
  const KvAxes axes = generate_axes(choices, layer.rank());
  const KvFormat format = generate_format(choices);
  const std::int64_t item_size = choices.next_bool(32) ? 0 : choices.pick({2, 1, 4, 3, 8});
  const auto generate_buffer_size = [&](std::int64_t count) {
    return std::max<std::int64_t>(count * item_size - (choices.next_bool(32) ? 1 : 0), 0);
  };
  const std::int64_t from_size = generate_buffer_size(layer.required_size());
  const std::int64_t to_size = generate_buffer_size(layer.element_count());
  const std::int64_t to_start = choices.pick({from_size, std::int64_t{0}});
  log_value("item size, source bytes, destination bytes and start",
            Dims{item_size, from_size, to_size, to_start});

  std::vector<std::byte> before(from_size + to_size);
  for (std::size_t i = 0; i < before.size(); ++i) before[i] = static_cast<std::byte>(i % 251);
  const auto convert = [&](std::span<std::byte> memory, const auto& layout) {
    return convert_kv_cache(memory.subspan(to_start, to_size), format, memory.first(from_size),
                            layout, item_size, axes);
  };
  std::vector<std::byte> after = before;
  std::vector<std::byte> expected = before;
  const Result<Layout> converted = convert(after, layer);
  require(are_equivalent(converted, convert(expected, exact)) && after == expected,
          "both convert alike");
  require(converted || after == before, "an error writes nothing");
  if (!converted) return false;

  require(are_equivalent(converted, kv_layout(layer.extents(), format, axes)),
          "the result has the format");
  const AddressRange targets = converted->addresses();
  auto target = targets.begin();
  for (const std::int64_t address : layer.addresses()) {
    const auto item = before.begin() + address * item_size;
    require(std::equal(item, item + item_size, after.begin() + to_start + *target++ * item_size),
            "an element keeps its bytes");
  }
  return true;
}

}  // namespace stridewise::properties::kv_cache
