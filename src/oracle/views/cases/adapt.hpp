#pragma once

// Rewrites a requested case with the operations and queries that a dialect supports.

#include <optional>

#include "oracle/views/validate.hpp"

namespace stridewise::oracle {

/// A case with this item size, and the modulus that goes with it.
Case make_case(std::int64_t itemsize, Dims shape, Query query);

/// Adds a step, or other steps to the same effect if the dialect does not list it.
bool add_step(Chain& chain, ChainTrace& trace, const Step& step, const Capabilities& capabilities);

/// Evaluates the case's query if it is supported. A query of one view falls back to `read` or
/// `describe`.
bool select_query(EvaluatedCase& evaluated, const Capabilities& capabilities);

std::optional<EvaluatedCase> adapt_to_capabilities(Case requested,
                                                   const Capabilities& capabilities);

/// `extents`, and as many unit axes after them as it takes to reach a rank that is allowed.
Dims pad_to_supported_rank(Dims extents, const Capabilities& capabilities);

}  // namespace stridewise::oracle
