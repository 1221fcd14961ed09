#pragma once

#include <optional>

#include "oracle/views/evaluated_case.hpp"
#include "stridewise/oracle/generate.hpp"

namespace stridewise::oracle {

/// A step of one kind for the end of `trace`, with item sizes that the dialect supports.
Step generate_step_for(ChoiceSource& choices, std::size_t kind, const ChainTrace& trace,
                       Scale scale, const Capabilities& capabilities, bool allow_invalid = true);

/// A random case; `std::nullopt` if the dialect excludes the generated one.
std::optional<EvaluatedCase> generate_random_case(ChoiceSource& choices,
                                                  const Capabilities& capabilities);

}  // namespace stridewise::oracle
