#pragma once

// The layouts of attention (KV) caches, one for each layer of a model.

#include <cstddef>
#include <cstdint>
#include <span>

#include "stridewise/copy.hpp"
#include "stridewise/export.hpp"
#include "stridewise/kv_format.hpp"
#include "stridewise/layout.hpp"

namespace stridewise {

/// The shape, and with it the element count, that every layer has. There must be a layer, and each
/// must have rank 2 or more and strides that descend, each larger than the span of the axes after
/// it. An error names the invalid layer.
STRIDEWISE_API Result<Shape> validate_kv_cache(std::span<const Layout> layers);

/// The format that the strides of every layer show. The layers need one shape, but their strides
/// need not descend: an HND cache is recognised through NHD axes too.
STRIDEWISE_API Result<KvFormat> kv_format(std::span<const Layout> layers, KvAxes axes);

/// The view of one worker's heads: an equal share of consecutive ones. Where there are more workers
/// than heads, consecutive workers share one head. Without a head axis, each gets the whole layer.
STRIDEWISE_API Result<Layout> kv_shard(const Layout& layer, TensorParallel worker, KvAxes axes);

/// The dense layout of `extents` in format `nhd` or `hnd`. Other axes stay as in row-major order.
STRIDEWISE_API Result<Layout> kv_layout(const Dims& extents, KvFormat format, KvAxes axes);

/// Copies a layer to `kv_layout(source_layout.extents(), format, axes)`, and returns that layout.
/// The two buffers may be the same.
STRIDEWISE_API Result<Layout> convert_kv_cache(std::span<std::byte> destination, KvFormat format,
                                               std::span<const std::byte> source,
                                               const Layout& source_layout, std::int64_t item_size,
                                               KvAxes axes, CopyOptions options = {});

}  // namespace stridewise
