#pragma once

#include <vector>

#include "oracle/views/failures/signature.hpp"

namespace stridewise::oracle {

/// Cases whose failure `signature` would excuse, the most dissimilar first.
std::vector<Case> list_baseline_cases(const Signature& signature, const Capabilities& capabilities);

}  // namespace stridewise::oracle
