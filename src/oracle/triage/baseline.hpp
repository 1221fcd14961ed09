#pragma once

// A signature suppresses every failure that it subsumes, also new ones. So a known failure stores a
// baseline: cases that its signature matches, each with its outcome. The cases are stored whole, so
// neither the seed nor the generator's version affects the comparison.

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "oracle/triage/triage.hpp"

namespace stridewise::oracle {

template <Check C>
class Baselines {
 public:
  using Signature = C::Signature;

  Baselines(C& check, Triage<C>& triage, Seconds timeout)
      : check_(check), triage_(triage), timeout_(timeout) {}

  /// `budget` limits the time that the recorded cases take, since every later run repeats them.
  std::vector<BaselineCase> record(const Signature& signature, Seconds budget) {
    constexpr std::int64_t max_passed_count = 256;
    constexpr std::int64_t max_failed_count = 32;
    constexpr int max_restart_count = 8;
    const Seconds timeout = get_probe_timeout(timeout_, signature.outcome);
    bool was_fatal = true;  // The next case then includes the start of a process.
    std::vector<BaselineCase> baseline;
    std::int64_t failed_count = 0;
    int restart_count = 0;
    for (auto&& test_case : check_.generate_baseline_cases(signature)) {
      if (std::ssize(baseline) - failed_count == max_passed_count ||
          restart_count == max_restart_count || budget <= Seconds(0))
        break;
      const Clock::time_point start = Clock::now();
      const auto result = check_.run_case(test_case, timeout);
      if (result && !is_fatal(result->get_outcome()) && !was_fatal) budget -= Clock::now() - start;
      was_fatal = result && is_fatal(result->get_outcome());
      if (!result || result->get_outcome() == Outcome::unsupported ||
          result->get_outcome() == Outcome::adapter_error)
        continue;
      if (is_fatal(result->get_outcome())) {
        ++restart_count;
      } else if (!is_failure(result->get_outcome())) {
        baseline.emplace_back(C::get_notation(test_case), "");
      } else {
        // A rejection at a limit is no bug, but a wrong result in its place would be one.
        const auto failure = check_.localize(*result, timeout);
        if (!failure.may_be_at(signature.site) ||
            (!failure.is_limit() && failed_count == max_failed_count))
          continue;
        baseline.emplace_back(C::get_notation(test_case), C::describe_failure(*result));
        failed_count += failure.is_limit() ? 0 : 1;
      }
    }

    // An outcome that depends on uninitialized memory would cause false positives. So the baseline
    // keeps only what repeats in a new process and in its stored order, as `find_regression` runs
    // it.
    constexpr int max_pass_count = 4;
    std::ranges::stable_sort(baseline, {},
                             [](const BaselineCase& entry) { return entry.notation.size(); });
    for (int pass = 0; pass < max_pass_count && !baseline.empty(); ++pass) {
      check_.restart();
      const auto has_changed = [&](const BaselineCase& entry) {
        const auto result = run_entry(entry, timeout);
        return !result || C::describe_failure(*result) != entry.failure;
      };
      if (std::erase_if(baseline, has_changed) == 0) break;
    }
    return baseline;
  }

  /// A finding if the last case of `prefix`, the start of a baseline, now fails at the signature's
  /// site, and did not fail in that way before.
  std::optional<Finding> find_regression(const Signature& signature,
                                         std::span<const BaselineCase> prefix) {
    const BaselineCase& entry = prefix.back();
    const auto is_worse = [&](const auto& result) {
      return result && is_failure(result->get_outcome()) &&
             C::describe_failure(*result) != entry.failure;
    };
    const auto result = run_entry(entry, timeout_);
    if (!is_worse(result)) return std::nullopt;
    const Seconds timeout = get_probe_timeout(timeout_, result->get_outcome());
    const auto failure = check_.localize(*result, timeout);
    // A failure at another site has its own signature.
    if (failure.is_limit() || !failure.may_be_at(signature.site) || !triage_.confirm(failure))
      return std::nullopt;
    check_.restart();
    for (const BaselineCase& earlier : prefix.first(prefix.size() - 1)) run_entry(earlier, timeout);
    if (!is_worse(run_entry(entry, timeout))) return std::nullopt;

    Finding finding = check_.make_finding(failure, timeout);
    finding.signature = to_string(signature);
    finding.count = 1;
    finding.regression = entry.notation +
                         (entry.failure.empty() ? " passed" : " gave " + entry.failure) +
                         " when the known failure was recorded";
    return finding;
  }

 private:
  std::optional<typename C::Result> run_entry(const BaselineCase& entry, Seconds timeout) {
    auto test_case = check_.parse_notation(entry.notation);
    return test_case ? check_.run_case(std::move(*test_case), timeout) : std::nullopt;
  }

  C& check_;
  Triage<C>& triage_;
  Seconds timeout_;
};

}  // namespace stridewise::oracle
