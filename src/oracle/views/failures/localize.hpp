#pragma once

#include <string_view>

#include "oracle/views/failures/case_runner.hpp"

namespace stridewise::oracle {

/// The part of a case that a failure is attributed to.
enum class FailureSite {
  step,           ///< The last step of the case, or its base if it has none.
  step_or_query,  ///< The last step or the query; the reply cannot distinguish them.
  query,
  property,  ///< A flag, a size or an address, of an otherwise correct view.
};

/// A failure, truncated after the first site that fails.
struct LocalizedFailure {
  CaseResult result;
  FailureSite site_kind = FailureSite::step;

  const EvaluatedCase& evaluated() const { return result.evaluated; }
  std::string_view site() const;
  FeatureSet get_features() const { return get_features_in(evaluated()); }
  /// The features that this failure would have if `other` failed in the same way.
  FeatureSet get_features_in(const EvaluatedCase& other) const;
  /// Whether it is at `name`, or shows only through a query of that name.
  bool may_be_at(std::string_view name) const;
  /// Whether this is a rejection of values beyond int32, which is not a finding.
  bool is_limit() const;
};

/// Runs each prefix of the case's chains to find the first site that fails.
LocalizedFailure localize_failure(CaseRunner& runner, CaseResult failed, Seconds timeout);

}  // namespace stridewise::oracle
