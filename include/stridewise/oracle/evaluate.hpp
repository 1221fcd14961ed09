#pragma once

#include <cstdint>
#include <generator>

#include "stridewise/export.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {

enum class Engine { reference, fast };

/// The expected reply. Throws InputError if the case violates the protocol or is too large.
STRIDEWISE_API Reply evaluate(const Case& test_case, Engine engine = Engine::reference);

/// The first `count` cases that a check of `dialect` runs with `seed`.
STRIDEWISE_API std::generator<TestVector> generate_vectors(Dialect dialect, std::int64_t count,
                                                           std::uint64_t seed);

}  // namespace stridewise::oracle
