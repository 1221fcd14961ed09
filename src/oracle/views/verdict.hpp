#pragma once

#include <format>
#include <string_view>

#include "oracle/triage/verdict.hpp"
#include "oracle/views/evaluated_case.hpp"

namespace stridewise::oracle {

/// The most basic way in which a reply is wrong.
struct Verdict {
  std::string_view kind;  ///< As in a report.
  Outcome outcome;
  /// For a wrong property of a view that is otherwise correct: the site in its signature.
  std::string_view property_site = {};

  bool operator==(const Verdict&) const = default;

  static const Verdict passed, unsupported, adapter_error, wrong_shape, wrong_layout, wrong_values,
      wrong_write, wrong_overlap, wrong_address, wrong_flag, wrong_size, wrong_result_layout,
      accepted_invalid, refused_valid, exception, crash, timeout;
};

inline constexpr Verdict Verdict::passed = {"passed", Outcome::passed};
inline constexpr Verdict Verdict::unsupported = {"unsupported", Outcome::unsupported};
inline constexpr Verdict Verdict::adapter_error = {"adapter_error", Outcome::adapter_error};
inline constexpr Verdict Verdict::wrong_shape = {"wrong_shape", Outcome::wrong};
inline constexpr Verdict Verdict::wrong_layout = {"wrong_layout", Outcome::wrong};
inline constexpr Verdict Verdict::wrong_values = {"wrong_values", Outcome::wrong};
inline constexpr Verdict Verdict::wrong_write = {"wrong_write", Outcome::wrong};
inline constexpr Verdict Verdict::wrong_overlap = {"wrong_overlap", Outcome::wrong};
inline constexpr Verdict Verdict::wrong_address = {"wrong_address", Outcome::wrong, "address"};
inline constexpr Verdict Verdict::wrong_flag = {"wrong_flag", Outcome::wrong, "contiguity"};
inline constexpr Verdict Verdict::wrong_size = {"wrong_size", Outcome::wrong, "required_size"};
inline constexpr Verdict Verdict::wrong_result_layout = {"wrong_result_layout", Outcome::wrong,
                                                         "read"};
inline constexpr Verdict Verdict::accepted_invalid = {"accepted_invalid", Outcome::accepted};
inline constexpr Verdict Verdict::refused_valid = {"refused_valid", Outcome::refused};
inline constexpr Verdict Verdict::exception = {"exception", Outcome::exception};
inline constexpr Verdict Verdict::crash = {"crash", Outcome::crash};
inline constexpr Verdict Verdict::timeout = {"timeout", Outcome::timeout};

struct CaseResult {
  EvaluatedCase evaluated;
  Reply reply;
  Verdict verdict = Verdict::passed;

  Outcome get_outcome() const { return verdict.outcome; }
};

/// Sets the message of a reply that lacks a required field.
Verdict compare_reply(const EvaluatedCase& evaluated, Reply& reply);

/// A field is compared only if both replies have it.
bool differs(const auto& expected, const auto& actual) {
  return expected && actual && *expected != *actual;
}

inline Verdict reject_missing_field(Reply& reply, std::string_view name) {
  reply.message = std::format("the reply has no \"{}\"", name);
  return Verdict::adapter_error;
}

Verdict compare_required(const Reply& expected, Reply& actual, auto field, std::string_view name,
                         Verdict mismatch) {
  if (!(actual.*field)) return reject_missing_field(actual, name);
  return differs(expected.*field, actual.*field) ? mismatch : Verdict::passed;
}

}  // namespace stridewise::oracle
