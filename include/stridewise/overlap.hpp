#pragma once

#include <cstdint>

#include "stridewise/export.hpp"
#include "stridewise/layout.hpp"
#include "stridewise/overlap_answer.hpp"

namespace stridewise {

/// Whether two layouts share a byte, when address 0 of both is the same byte.
STRIDEWISE_API Result<Overlap> find_overlap(const Layout& a, std::int64_t a_item_size,
                                            const Layout& b, std::int64_t b_item_size,
                                            WorkBudget budget = {});

/// Whether two different indices reach one address.
STRIDEWISE_API Overlap find_self_overlap(const Layout& layout, WorkBudget budget = {});

/// Whether some index reaches `address`.
STRIDEWISE_API FoundIndex find_index(const Layout& layout, std::int64_t address,
                                     WorkBudget budget = {});

}  // namespace stridewise
