#pragma once

// The view check's parts of triage/shrink.hpp.

#include <optional>

#include "oracle/views/failures/localize.hpp"

namespace stridewise::oracle {

/// `candidate` if it is in the dialect, and simpler than the case of `failure`.
std::optional<EvaluatedCase> validate_candidate(Case candidate, const LocalizedFailure& failure,
                                                const Capabilities& capabilities);

/// Whether `smaller` is a simpler case of the same bug as `failure`.
bool is_reduction(const LocalizedFailure& smaller, const LocalizedFailure& failure,
                  const Capabilities& capabilities);

/// Moves `failure` to a more basic operation, if that gives the same wrong reply.
bool try_equivalent_op(CaseRunner& runner, LocalizedFailure& failure, Seconds timeout);

/// For a shrunk failure. Runs it on the other item sizes.
Signature compute_signature(CaseRunner& runner, const LocalizedFailure& failure, Seconds timeout);

}  // namespace stridewise::oracle
