#pragma once

// The specification of stridewise/kv_cache.hpp.

#include <cstddef>
#include <cstdint>
#include <span>

#include "stridewise/export.hpp"
#include "stridewise/kv_format.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::reference {

STRIDEWISE_API Result<Shape> validate_kv_cache(std::span<const Layout> layers);

STRIDEWISE_API Result<KvFormat> kv_format(std::span<const Layout> layers, KvAxes axes);

STRIDEWISE_API Result<Layout> kv_shard(const Layout& layer, TensorParallel worker, KvAxes axes);

STRIDEWISE_API Result<Layout> kv_layout(const Dims& extents, KvFormat format, KvAxes axes);

STRIDEWISE_API Result<Layout> convert_kv_cache(std::span<std::byte> destination, KvFormat format,
                                               std::span<const std::byte> source,
                                               const Layout& source_layout, std::int64_t item_size,
                                               KvAxes axes);

}  // namespace stridewise::reference
