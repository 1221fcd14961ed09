#pragma once

#include <vector>

#include "oracle/views/evaluated_case.hpp"

namespace stridewise::oracle {

Case with_itemsize(Case test_case, std::int64_t itemsize);

/// Variations of a case, largest reductions first. Some are not simpler, and some are invalid.
std::vector<Case> list_candidates(const EvaluatedCase& evaluated, const Capabilities& capabilities);

}  // namespace stridewise::oracle
