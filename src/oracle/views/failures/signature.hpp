#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "oracle/views/verdict.hpp"

namespace stridewise::oracle {

/// Identifies a bug by its site, its outcome and the features of its smallest case.
struct Signature {
  std::string site;
  Outcome outcome = Outcome::wrong;
  FeatureSet conditions = {};
  std::int64_t itemsize = 0;  ///< The only one that fails, or 0.

  auto operator<=>(const Signature&) const = default;
};

std::string_view get_query_site(const Case& test_case);

/// The features of a smallest case that distinguish bugs.
FeatureSet get_conditions(FeatureSet features);

/// Whether the bug that `general` names explains the one that `specific` names.
bool subsumes(const Signature& general, const Signature& specific);

/// Whether `evaluated` reaches the signature's site under its conditions.
bool matches_signature(const EvaluatedCase& evaluated, const Signature& signature);

/// The index of the first state of `trace` that is at the signature's site, under its conditions.
std::optional<std::size_t> find_matching_state(const Chain& chain, const ChainTrace& trace,
                                               const Signature& signature);

/// "slice:wrong:negative_steps+empty"
std::string to_string(const Signature& signature);
/// Throws InputError.
Signature parse_signature(std::string_view text);

}  // namespace stridewise::oracle
