#include "stridewise/kv_cache.hpp"

#include "c_api/marshalling.hpp"

using namespace stridewise;
using namespace stridewise::c_api;

namespace {

static_assert(STRIDEWISE_KV_NO_HEAD_AXIS == no_head_axis);
static_assert(STRIDEWISE_KV_HND == static_cast<int>(KvFormat::hnd) &&
              STRIDEWISE_KV_UNKNOWN == static_cast<int>(KvFormat::unknown));

KvAxes read_axes(const stridewise_kv_axes* axes) {
  const auto [token, head, dimension] = require_non_null(axes, "axes");
  return {token, head, dimension};
}

constexpr stridewise_kv_axes to_c_axes(KvAxes axes) {
  return {axes.token, axes.head, axes.dimension};
}

}  // namespace

const stridewise_kv_axes stridewise_kv_axes_nhd = to_c_axes(kv_axes::nhd);
const stridewise_kv_axes stridewise_kv_axes_hnd = to_c_axes(kv_axes::hnd);
const stridewise_kv_axes stridewise_kv_axes_mla = to_c_axes(kv_axes::mla);
const stridewise_kv_axes stridewise_kv_axes_flashinfer_nhd = to_c_axes(kv_axes::flashinfer_nhd);
const stridewise_kv_axes stridewise_kv_axes_flashinfer_hnd = to_c_axes(kv_axes::flashinfer_hnd);
const stridewise_kv_axes stridewise_kv_axes_vllm_flash_attention =
    to_c_axes(kv_axes::vllm_flash_attention);
const stridewise_kv_axes stridewise_kv_axes_vllm_paged_key = to_c_axes(kv_axes::vllm_paged_key);
const stridewise_kv_axes stridewise_kv_axes_vllm_paged_value = to_c_axes(kv_axes::vllm_paged_value);

stridewise_status stridewise_validate_kv_cache(const stridewise_layout* layers, size_t count,
                                               int64_t* elements_per_layer) {
  return call_and_store_result(
      elements_per_layer,
      [&] {
        return validate_kv_cache(read_layouts(layers, count, "layers"))
            .transform(&Shape::element_count);
      },
      1, "elements_per_layer");
}

stridewise_status stridewise_kv_format(const stridewise_layout* layers, size_t count,
                                       const stridewise_kv_axes* axes, int* format) {
  return call_and_store_result(
      format,
      [&] {
        return kv_format(read_layouts(layers, count, "layers"), read_axes(axes))
            .transform([](KvFormat found) { return static_cast<int>(found); });
      },
      1, "format");
}

stridewise_status stridewise_kv_shard(const stridewise_layout* layer, int64_t rank,
                                      int64_t world_size, const stridewise_kv_axes* axes,
                                      stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return kv_shard(read_layout(layer, "layer"), {rank, world_size}, read_axes(axes));
  });
}

stridewise_status stridewise_kv_layout(const int64_t* extents, size_t rank, int format,
                                       const stridewise_kv_axes* axes, stridewise_layout* result) {
  return call_and_store_result(result, [&] {
    return kv_layout(read_dims(extents, rank, "extents"), static_cast<KvFormat>(format),
                     read_axes(axes));
  });
}
