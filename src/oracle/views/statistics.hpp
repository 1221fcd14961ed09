#pragma once

#include <array>
#include <bitset>
#include <map>
#include <string>

#include "oracle/views/failures/localize.hpp"
#include "stridewise/oracle/report.hpp"

namespace stridewise::oracle {

/// Counts what a run has really tested.
class Statistics {
 public:
  void add(const CaseResult& result);
  void add_limit(const LocalizedFailure& failure);

  /// Whether at least 100 cases have run, and each ended in an adapter error.
  bool have_all_cases_errored() const;

  /// Sets the counts, and adds an error for each declared operation or query that never ran.
  void fill(Report& report, const Capabilities& capabilities) const;

  /// Whether the subject has run a case with this operation or query.
  bool has_run(std::string_view site) const;

 private:
  std::array<CaseCounts, step_kind_count> ops_;
  std::array<CaseCounts, all_queries.size()> queries_;
  // In a case that was neither rejected nor unsupported.
  std::bitset<step_kind_count> completed_ops_;
  std::bitset<all_queries.size()> completed_queries_;
  std::int64_t case_count_ = 0;
  std::int64_t unsupported_count_ = 0;
  std::int64_t adapter_error_count_ = 0;
  std::map<std::string, std::string> case_by_error_;
  std::map<std::string, Limit> limits_;
};

}  // namespace stridewise::oracle
