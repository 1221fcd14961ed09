#pragma once

// What a kind of check gives to execute/, triage/ and report/, which know nothing else about it.

#include <concepts>
#include <generator>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oracle/execute/clock.hpp"
#include "oracle/execute/scheduler.hpp"
#include "oracle/triage/verdict.hpp"
#include "stridewise/oracle/report.hpp"

namespace stridewise::oracle {

/// A `Case` carries its expected result, and a `Result` is a case with its reply and outcome. A
/// `Failure` is a failed result, reduced to the first site that fails. A `Signature` names a
/// bug by its `site`, its `outcome` and any conditions. Each `Seconds` is the timeout for one case.
template <class C>
concept Check = requires(C check, typename C::Case test_case, typename C::Reply reply,
                         typename C::Result result, typename C::Failure failure,
                         typename C::Signature signature, Seconds timeout, std::string text) {
  // Generating and running cases.
  {
    check.generate_cases(std::function<bool()>())
  } -> std::same_as<std::generator<ScheduledCase<typename C::Case>>>;
  { check.generate_baseline_cases(signature) } -> std::same_as<std::generator<typename C::Case>>;
  { check.run_batch({}) } -> std::same_as<std::vector<std::optional<typename C::Reply>>>;
  { check.compare(test_case, reply) } -> std::same_as<typename C::Result>;
  { check.run_case(test_case, timeout) } -> std::same_as<std::optional<typename C::Result>>;
  // Reducing a failure, and naming it.
  { check.localize(result, timeout) } -> std::same_as<typename C::Failure>;
  { check.list_smaller_cases(failure) } -> std::ranges::random_access_range;
  { check.compute_signature(failure, timeout) } -> std::same_as<typename C::Signature>;
  { C::subsumes(signature, signature) } -> std::same_as<bool>;
  { C::matches(test_case, signature) } -> std::same_as<bool>;
  // Text.
  { check.make_finding(failure, timeout) } -> std::same_as<Finding>;
  { C::render(test_case) } -> std::same_as<Rendering>;
  { C::describe_failure(result) } -> std::same_as<std::string>;
  { C::parse_signature(text) } -> std::same_as<typename C::Signature>;
};

/// Lowers the timeout to max(timeout / 10, 0.5 s) while a timeout failure is reduced, because every
/// candidate that reproduces it waits for the full timeout.
inline Seconds get_probe_timeout(Seconds timeout, Outcome outcome) {
  return outcome == Outcome::timeout ? std::min(timeout, std::max(timeout / 10, Seconds(0.5)))
                                     : timeout;
}

}  // namespace stridewise::oracle
