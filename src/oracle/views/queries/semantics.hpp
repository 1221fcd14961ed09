#pragma once

#include <cstdint>

#include "oracle/views/verdict.hpp"

namespace stridewise::oracle {

/// What a query must return. It has no primary definition, and each specialization has:
///  - `weight`, its share of the random cases;
///  - `evaluate(evaluated, max_count)`, which completes a case whose chains are valid;
///  - `set_expected(evaluated, reply)`, which sets the query's fields of the expected reply;
///  - `compare(expected, actual)`, which compares those fields.
template <class Q>
struct QuerySemantics;

/// The value that the base holds at `offset`.
inline std::int64_t get_base_value(std::int64_t offset, std::int64_t modulus) {
  return offset < modulus ? offset : offset % modulus;
}

}  // namespace stridewise::oracle
