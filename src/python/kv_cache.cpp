#include "stridewise/kv_cache.hpp"

#include <algorithm>
#include <cctype>

#include "python/binding.hpp"

namespace stridewise::python {
namespace {

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  const auto to_lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

KvFormat parse_format(const std::string& name) {
  for (const KvFormat format : {KvFormat::nhd, KvFormat::hnd}) {
    if (equal_ignoring_case(to_string(format), name)) return format;
  }
  raise({ErrorCode::bad_argument, "KV cache: the format must be NHD or HND, not " + name});
}

constexpr std::pair<std::string_view, KvAxes> presets[] = {
    {"nhd", kv_axes::nhd},
    {"hnd", kv_axes::hnd},
    {"mla", kv_axes::mla},
    {"flashinfer_nhd", kv_axes::flashinfer_nhd},
    {"flashinfer_hnd", kv_axes::flashinfer_hnd},
    {"vllm_flash_attention", kv_axes::vllm_flash_attention},
    {"vllm_paged_key", kv_axes::vllm_paged_key},
    {"vllm_paged_value", kv_axes::vllm_paged_value},
};

std::string list_presets() {
  std::string names;
  for (const auto& preset : presets) names.append(names.empty() ? "" : ", ").append(preset.first);
  return names;
}

using Axis = std::optional<std::int64_t>;

KvAxes select_axes(const std::optional<std::string>& preset, Axis token, Axis head,
                   Axis dimension) {
  if (preset ? token || head || dimension : !token || !head) {
    nb::raise_type_error("KV cache: pass either axes (one of %s), or token and head",
                         list_presets().c_str());
  }
  if (!preset) return {*token, *head, dimension.value_or(-1)};
  for (const auto& [name, axes] : presets) {
    if (equal_ignoring_case(name, *preset)) return axes;
  }
  raise({ErrorCode::bad_argument,
         "KV cache: axes must be one of " + list_presets() + ", not " + *preset});
}

/// Binds a function whose last parameter is KvAxes, as keyword arguments.
template <class... Parameters, class Function, class... Extra>
void def_with_axes(nb::module_& module, const char* name, Function function, const char* doc,
                   Extra... names) {
  module.def(
      name,
      [function](Parameters... arguments, const std::optional<std::string>& preset, Axis token,
                 Axis head, Axis dimension) {
        return function(arguments..., select_axes(preset, token, head, dimension));
      },
      names..., nb::kw_only(), "axes"_a = nb::none(), "token"_a = nb::none(), "head"_a = nb::none(),
      "dimension"_a = nb::none(), doc);
}

}  // namespace

void bind_kv_cache(nb::module_& module) {
  module.attr("NO_HEAD_AXIS") = no_head_axis;
  using Layers = const std::vector<Layout>&;
  module.def(
      "validate_kv_cache",
      [](Layers layers) { return value_or_raise(validate_kv_cache(layers)).extents(); }, "layers"_a,
      "The shape that every layer has. An error names the invalid layer.");
  def_with_axes<Layers>(
      module, "kv_format",
      [](Layers layers, KvAxes axes) { return to_string(value_or_raise(kv_format(layers, axes))); },
      "NHD, HND, both or unknown: what the strides of every layer show.", "layers"_a);
  def_with_axes<const Layout&, std::int64_t, std::int64_t>(
      module, "kv_shard",
      [](const Layout& layer, std::int64_t rank, std::int64_t world_size, KvAxes axes) {
        return value_or_raise(kv_shard(layer, {rank, world_size}, axes));
      },
      "The view of one tensor-parallel rank's heads.", "layer"_a, "rank"_a, "world_size"_a);
  def_with_axes<const Dims&, const std::string&>(
      module, "kv_layout",
      [](const Dims& shape, const std::string& format, KvAxes axes) {
        return value_or_raise(kv_layout(shape, parse_format(format), axes));
      },
      "The dense layout of a shape in the format NHD or HND.", "shape"_a, "format"_a);
}

}  // namespace stridewise::python
