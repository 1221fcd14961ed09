#pragma once

// Decides which cases a subject may be sent. Generating, shrinking and replaying all come through
// here, so a dialect holds for every one of them.

#include <optional>

#include "oracle/views/evaluated_case.hpp"

namespace stridewise::oracle {

/// The evaluated case, or why `capabilities` excludes it.
InputResult<EvaluatedCase> validate_case(Case test_case, const Capabilities& capabilities);

// The same decision in parts, for a generator that builds a case as it goes.

/// Evaluates a case without steps, if `capabilities` allows its base.
std::optional<EvaluatedCase> validate_base(Case test_case, const Capabilities& capabilities);

/// Appends `step` to `chain` and `trace`, if `capabilities` allows it there.
bool try_append_step(Chain& chain, ChainTrace& trace, Step step, const Capabilities& capabilities);

/// Evaluates the query of a case whose base and steps are validated, if `capabilities` allows it.
bool validate_query(EvaluatedCase& evaluated, const Capabilities& capabilities);

/// The simplest query that shows whether a subject rejects an invalid chain.
Query get_query_for_invalid_chain(const Capabilities& capabilities);

}  // namespace stridewise::oracle
