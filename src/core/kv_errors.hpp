#pragma once

// The error factories for KV caches.

#include "core/errors.hpp"
#include "stridewise/kv_format.hpp"

namespace stridewise::errors {

inline constexpr std::string_view kv_cache = "KV cache";

// bad_rank
STRIDEWISE_ERROR_FACTORY layer_has_too_few_axes(std::size_t layer, std::size_t rank,
                                                std::size_t minimum);

// bad_argument
STRIDEWISE_ERROR_FACTORY no_layers();
STRIDEWISE_ERROR_FACTORY layer_strides_not_descending(std::size_t layer, const Dims& extents,
                                                      const Dims& strides);
STRIDEWISE_ERROR_FACTORY layer_axes_overlap(std::size_t layer, const Dims& extents,
                                            const Dims& strides);
STRIDEWISE_ERROR_FACTORY invalid_target_format(KvFormat format);

// shape_mismatch
STRIDEWISE_ERROR_FACTORY layer_shape_differs(std::size_t layer, const Dims& extents,
                                             const Dims& first);
STRIDEWISE_ERROR_FACTORY layer_format_differs(std::size_t layer, KvFormat format, KvFormat first);
STRIDEWISE_ERROR_FACTORY uneven_heads(std::int64_t heads, std::int64_t world_size);

// out_of_bounds
STRIDEWISE_ERROR_FACTORY worker_out_of_range(TensorParallel worker);

}  // namespace stridewise::errors
