#pragma once

#include <string>
#include <unordered_set>
#include <utility>

#include "oracle/triage/check_concept.hpp"

namespace stridewise::oracle {

/// Replaces `failure` by smaller cases that fail in the same way. Returns false if `deadline` ends
/// the search.
template <Check C>
bool shrink_failure(C& check, typename C::Failure& failure, Seconds timeout,
                    Clock::time_point deadline) {
  std::unordered_set<std::string> tried;
  const auto try_candidate = [&](auto candidate) {
    auto test_case = check.validate_candidate(std::move(candidate), failure);
    if (!test_case || !tried.insert(C::get_notation(*test_case)).second) return false;
    auto result = check.run_case(std::move(*test_case), timeout);
    if (!result || result->get_outcome() != failure.result.get_outcome()) return false;
    auto smaller = check.localize(std::move(*result), timeout);
    if (!check.is_reduction(smaller, failure)) return false;
    failure = std::move(smaller);
    return true;
  };
  do {
    // Advances after a success too: retrying the same index would decrement a number by 1 at a
    // time.
    auto candidates = check.list_smaller_cases(failure);
    for (std::size_t index = 0, miss_count = 0; miss_count < candidates.size(); ++index) {
      if (Clock::now() > deadline) return false;
      index %= candidates.size();
      if (try_candidate(std::move(candidates[index]))) {
        candidates = check.list_smaller_cases(failure);
        miss_count = 0;
      } else {
        ++miss_count;
      }
    }
  } while (check.try_more_basic_site(failure, timeout));
  return true;
}

}  // namespace stridewise::oracle
