#include "core/kv_errors.hpp"

#include <format>

#include "stridewise/notation.hpp"

namespace stridewise::errors {

using enum ErrorCode;

Error layer_has_too_few_axes(std::size_t layer, std::size_t rank, std::size_t minimum) {
  return too_few_axes(std::format("{}, layer {}", kv_cache, layer), rank, minimum);
}

Error no_layers() { return {bad_argument, std::format("{}: there are no layers", kv_cache)}; }

Error layer_strides_not_descending(std::size_t layer, const Dims& extents, const Dims& strides) {
  return {bad_argument, std::format("{}, layer {}: the strides {} of shape {} do not descend",
                                    kv_cache, layer, to_string(strides), to_string(extents))};
}

Error layer_axes_overlap(std::size_t layer, const Dims& extents, const Dims& strides) {
  return {bad_argument, std::format("{}, layer {}: the strides {} of shape {} overlap: each must "
                                    "step past all the axes after it",
                                    kv_cache, layer, to_string(strides), to_string(extents))};
}

Error invalid_target_format(KvFormat format) {
  return {bad_argument, std::format("{}: the format to lay out must be NHD or HND, not {}",
                                    kv_cache, to_string(format))};
}

Error layer_shape_differs(std::size_t layer, const Dims& extents, const Dims& first) {
  return {shape_mismatch, std::format("{}, layer {}: the shape is {}, but that of layer 0 is {}",
                                      kv_cache, layer, to_string(extents), to_string(first))};
}

Error layer_format_differs(std::size_t layer, KvFormat format, KvFormat first) {
  return {shape_mismatch, std::format("{}, layer {}: the format is {}, but that of layer 0 is {}",
                                      kv_cache, layer, to_string(format), to_string(first))};
}

Error uneven_heads(std::int64_t heads, std::int64_t world_size) {
  return {shape_mismatch, std::format("{}: {} heads cannot be shared evenly among {} ranks",
                                      kv_cache, heads, world_size)};
}

Error worker_out_of_range(TensorParallel worker) {
  return {out_of_bounds, std::format("{}: rank {} is out of range for a world size of {}", kv_cache,
                                     worker.rank, worker.world_size)};
}

}  // namespace stridewise::errors
