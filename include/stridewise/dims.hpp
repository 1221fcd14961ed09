#pragma once

#include <cstddef>
#include <cstdint>

#include "stridewise/inline_vector.hpp"

namespace stridewise {

/// One number for each axis: extents, strides, axes or an index. Holds any values, unchecked.
using Dims = InlineVector<std::int64_t>;

inline constexpr std::size_t max_rank = 64;

}  // namespace stridewise
