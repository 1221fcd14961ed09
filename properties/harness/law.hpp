#pragma once

// RapidCheck behind one function, so that only one file compiles its headers.

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "properties/harness/check.hpp"
#include "properties/harness/implementations.hpp"

namespace stridewise::properties {

using Law = std::function<void(ChoiceSource&)>;

/// Thrown when an input violates a law's precondition. `model::TooLarge` has the same effect.
struct PreconditionNotMet {};

inline void assume(bool condition) {
  if (!condition) throw PreconditionNotMet();
}

/// Returns the value, or discards the input if `result` is an error.
template <class T>
T assume_value(Result<T> result) {
  assume(result.has_value());
  return std::move(*result);
}

/// Runs a law on `runs` inputs from a fixed seed, or as RC_PARAMS specifies. Returns the claim that
/// failed and the log of the shrunk input. A law that applies to less than a quarter of its inputs
/// fails too.
std::optional<std::string> find_counterexample(const Law& law, int runs);

/// Fails the current test if there is a counterexample.
void for_all(const Law& law, int runs = 2000);

}  // namespace stridewise::properties
