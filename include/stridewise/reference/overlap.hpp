#pragma once

// The specification of stridewise/overlap.hpp. It lists addresses, at one step of the budget each.

#include <cstdint>

#include "stridewise/export.hpp"
#include "stridewise/overlap_answer.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::reference {

STRIDEWISE_API Result<Overlap> find_overlap(const Layout& a, std::int64_t a_item_size,
                                            const Layout& b, std::int64_t b_item_size,
                                            WorkBudget budget = {});

STRIDEWISE_API Overlap find_self_overlap(const Layout& layout, WorkBudget budget = {});

STRIDEWISE_API FoundIndex find_index(const Layout& layout, std::int64_t address,
                                     WorkBudget budget = {});

}  // namespace stridewise::reference
