#include "oracle/views/failures/case_runner.hpp"

#include <algorithm>
#include <utility>

#include "oracle/views/validate.hpp"

namespace stridewise::oracle {

CaseResult CaseRunner::compare(EvaluatedCase evaluated, Reply reply) {
  const Verdict verdict = compare_reply(evaluated, reply);
  has_replied_ |= !is_fatal(verdict.outcome);
  return {std::move(evaluated), std::move(reply), verdict};
}

std::optional<CaseResult> CaseRunner::run_case(EvaluatedCase evaluated, Seconds timeout) {
  if (is_excluded(evaluated)) return std::nullopt;
  evaluated.test_case.id = ++last_probe_id_;
  const Case* test_case = &evaluated.test_case;
  std::optional<Reply> reply = std::move(subject_.run_batch({&test_case, 1}, timeout).at(0));
  if (!reply) return std::nullopt;
  return compare(std::move(evaluated), std::move(*reply));
}

std::optional<CaseResult> CaseRunner::run_case(Case test_case, Seconds timeout) {
  auto evaluated = validate_case(std::move(test_case), capabilities_);
  return evaluated ? run_case(std::move(*evaluated), timeout) : std::nullopt;
}

bool CaseRunner::is_excluded(const EvaluatedCase& evaluated) const {
  return std::ranges::any_of(excluded_, [&](const Signature& signature) {
    return matches_signature(evaluated, signature);
  });
}

bool CaseRunner::is_excluded(const Signature& signature) const {
  return std::ranges::contains(excluded_, signature);
}

}  // namespace stridewise::oracle
