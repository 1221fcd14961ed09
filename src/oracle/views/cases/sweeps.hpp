#pragma once

#include <optional>
#include <span>

#include "oracle/views/evaluated_case.hpp"
#include "stridewise/oracle/choices.hpp"

namespace stridewise::oracle {

/// A family of cases that every run enumerates, whatever its seed. `grid` yields every combination
/// of values, so a sweep must always take the same sequence of choices from it.
using Sweep = std::optional<EvaluatedCase> (*)(ChoiceSource& grid, ChoiceSource& random_choices,
                                               const Capabilities& capabilities);

/// The sweeps over the arguments of operations.
std::span<const Sweep> get_argument_sweeps();

/// The sweeps over the sizes and layouts for which copy routines have special cases.
std::span<const Sweep> get_copy_sweeps();

}  // namespace stridewise::oracle
