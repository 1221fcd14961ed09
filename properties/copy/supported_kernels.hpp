#pragma once

#include <vector>

#include "copy/kernels/kernels.hpp"

namespace stridewise::properties {

/// The kernels of each compiled SIMD target that this CPU supports, best first.
const std::vector<const copy_internal::Kernels*>& get_supported_kernels();

}  // namespace stridewise::properties
