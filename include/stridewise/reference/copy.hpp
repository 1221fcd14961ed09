#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "stridewise/export.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::reference {

/// The specification of stridewise::copy: reads every element, then writes every element.
STRIDEWISE_API Result<void> copy(std::span<std::byte> destination, const Layout& destination_layout,
                                 std::span<const std::byte> source, const Layout& source_layout,
                                 std::int64_t item_size);

}  // namespace stridewise::reference
