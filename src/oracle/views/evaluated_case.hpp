#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "oracle/views/chain_trace.hpp"
#include "stridewise/oracle/reply.hpp"

namespace stridewise::oracle {

/// The error is a message: the case violates the protocol, or is outside the dialect.
template <class T>
using InputResult = std::expected<T, std::string>;

/// A case, and its evaluation by the reference.
struct EvaluatedCase {
  Case test_case;
  ChainTrace view = {};
  ChainTrace source = {};  ///< Has no states unless the query has a source.

  // Set by `evaluate_query`.
  FeatureSet features = {};                   ///< Of the views that the query uses.
  std::optional<Error> error = std::nullopt;  ///< Of the query, when the chains are valid.
  std::vector<std::int64_t> offsets = {};
  std::vector<std::int64_t> source_offsets = {};
  bool has_overlap = false;

  bool is_valid() const { return !view.error() && !source.error() && !error; }
};

/// Evaluates the chains of a case. An error means that it violates the protocol.
InputResult<EvaluatedCase> evaluate_chains(Case test_case, const Capabilities& capabilities);

/// Why the protocol allows no such step after `trace`; empty if it does.
std::string_view check_step_order(const Step& step, const ChainTrace& trace);

/// Evaluates the query. Fails if it violates the protocol, or its element count exceeds
/// `max_count`.
InputResult<void> evaluate_query(EvaluatedCase& evaluated, std::int64_t max_count);

InputResult<void> check_element_count(std::string_view name, std::int64_t count,
                                      std::int64_t max_count);

/// The expected reply, with every field that is defined for the case.
Reply make_expected_reply(const EvaluatedCase& evaluated);

}  // namespace stridewise::oracle
