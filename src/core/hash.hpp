#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "stridewise/dims.hpp"

namespace stridewise {

/// Mixes `dims` into `seed`.
inline std::size_t hash_dims(const Dims& dims, std::size_t seed = 0) {
  const std::string_view bytes(reinterpret_cast<const char*>(dims.data()),
                               dims.size() * sizeof(Dims::value_type));
  return std::hash<std::string_view>{}(bytes) + seed * 0x9e3779b97f4a7c15U;
}

}  // namespace stridewise
