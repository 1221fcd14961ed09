#pragma once

#include <optional>
#include <span>
#include <vector>

#include "oracle/execute/clock.hpp"
#include "oracle/views/failures/signature.hpp"
#include "stridewise/oracle/subject.hpp"

namespace stridewise::oracle {

/// Sends cases to a subject, and compares its replies. `timeout` is for one case.
class CaseRunner {
 public:
  CaseRunner(Subject& subject, const Capabilities& capabilities)
      : subject_(subject), capabilities_(capabilities) {}

  CaseResult compare(EvaluatedCase evaluated, Reply reply);

  /// `std::nullopt` if the case is excluded.
  std::optional<CaseResult> run_case(EvaluatedCase evaluated, Seconds timeout);
  /// Also `std::nullopt` if the case is outside the dialect.
  std::optional<CaseResult> run_case(Case test_case, Seconds timeout);

  /// Keeps the cases that match `signature` from the subject.
  void exclude(const Signature& signature) { excluded_.push_back(signature); }
  bool is_excluded(const EvaluatedCase& evaluated) const;
  bool is_excluded(const Signature& signature) const;

  /// Whether any case has ended in neither a crash nor a timeout.
  bool has_replied() const { return has_replied_; }
  const Capabilities& capabilities() const { return capabilities_; }

 private:
  Subject& subject_;
  const Capabilities& capabilities_;
  std::vector<Signature> excluded_;
  std::int64_t last_probe_id_ = 1'000'000'000;
  bool has_replied_ = false;
};

}  // namespace stridewise::oracle
