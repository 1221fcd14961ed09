#pragma once

#include <vector>

#include "oracle/views/evaluated_case.hpp"

namespace stridewise::oracle {

/// The first cases of a run: one for each known class of bug, and few enough for the slowest
/// subject. With `wide`, cases with large spans follow.
std::vector<EvaluatedCase> make_boundary_cases(const Capabilities& capabilities);

}  // namespace stridewise::oracle
