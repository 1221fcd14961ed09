#pragma once

#include <functional>
#include <generator>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "oracle/triage/check_concept.hpp"
#include "oracle/views/cases/case_generator.hpp"
#include "oracle/views/failures/candidates.hpp"
#include "oracle/views/failures/shrink.hpp"
#include "oracle/views/rendering.hpp"
#include "oracle/views/statistics.hpp"
#include "stridewise/oracle/check_options.hpp"

namespace stridewise::oracle {

/// The check of view operations, as triage/check_concept.hpp describes it.
class ViewCheck {
 public:
  using Case = EvaluatedCase;
  using Reply = oracle::Reply;
  using Result = CaseResult;
  using Failure = LocalizedFailure;
  using Signature = oracle::Signature;

  ViewCheck(Subject& subject, const CheckOptions& options);

  /// A wide case fills gigabytes, so the time limits grow by this factor.
  double get_slowdown() const { return options_.wide ? 10 : 1; }
  const Capabilities& capabilities() const { return capabilities_; }

  // Cases.
  std::generator<ScheduledCase<Case>> generate_cases(std::function<bool()> should_stop);
  std::generator<Case> generate_baseline_cases(Signature signature) const;
  std::int64_t count_core_cases();
  /// These two return `std::nullopt` for a case that is outside the dialect or the selection.
  std::optional<Case> parse_notation(const std::string& text) const;
  std::optional<Case> parse_selected_case(const std::string& json) const;
  /// Throws InputError for a case outside the dialect.
  std::optional<Case> parse_replayed_case(const std::string& json) const;
  static std::int64_t get_id(const Case& evaluated) { return evaluated.test_case.id; }

  // Running them.
  std::size_t get_process_count() const { return subject_.get_process_count(); }
  std::vector<std::optional<Reply>> run_batch(std::span<const Case* const> cases);
  std::optional<Result> run_case(Case evaluated, Seconds timeout) {
    return runner_.run_case(std::move(evaluated), timeout);
  }
  Result compare(Case evaluated, Reply reply) {
    return runner_.compare(std::move(evaluated), std::move(reply));
  }
  static bool is_fatal_reply(const Reply& reply) {
    return reply.status == ReplyStatus::crashed || reply.status == ReplyStatus::timed_out;
  }
  void exclude(const Signature& signature) { runner_.exclude(signature); }
  bool is_excluded(const Case& evaluated) const { return runner_.is_excluded(evaluated); }
  void restart() { subject_.restart(); }
  void require_working_adapter(const Failure& failure) const;
  std::optional<std::pair<Signature, Finding>> shut_down();

  // Reducing failures.
  Failure localize(Result result, Seconds timeout) {
    return localize_failure(runner_, std::move(result), timeout);
  }
  std::vector<oracle::Case> list_smaller_cases(const Failure& failure) const {
    return list_candidates(failure.evaluated(), capabilities_);
  }
  std::optional<Case> validate_candidate(oracle::Case candidate, const Failure& failure) const {
    return oracle::validate_candidate(std::move(candidate), failure, capabilities_);
  }
  bool is_reduction(const Failure& smaller, const Failure& failure) const {
    return oracle::is_reduction(smaller, failure, capabilities_);
  }
  bool try_more_basic_site(Failure& failure, Seconds timeout) {
    return try_equivalent_op(runner_, failure, timeout);
  }

  // Signatures.
  Signature compute_signature(const Failure& failure, Seconds timeout) {
    return oracle::compute_signature(runner_, failure, timeout);
  }
  static Signature parse_signature(std::string_view text) { return oracle::parse_signature(text); }
  static bool subsumes(const Signature& general, const Signature& specific) {
    return oracle::subsumes(general, specific);
  }
  static bool matches(const Case& evaluated, const Signature& signature) {
    return matches_signature(evaluated, signature);
  }
  static Signature make_intermittent_signature(Outcome outcome) {
    return {"subject", outcome, {Feature::intermittent}};
  }
  static Signature get_cache_key(const Failure& failure);
  static std::vector<Signature> list_alternative_signatures(const Signature& signature,
                                                            const Failure& failure);
  /// A signature ranks after every one that explains it.
  static std::tuple<bool, bool, bool, Outcome, int, std::int64_t, Signature> get_merge_rank(
      const Signature& signature, const std::vector<Signature>& alternatives);
  /// Whether a run without this failure shows that it is fixed.
  bool can_show_absence(const Signature& signature) const;

  // The report.
  static std::string get_notation(const Case& evaluated) { return to_string(evaluated.test_case); }
  static Rendering render(const Case& evaluated) { return render_case(evaluated.test_case); }
  /// Empty for a pass. It omits values and messages, which may differ between runs.
  static std::string describe_failure(const Result& result);
  static Finding make_finding_without_snippet(const Failure& failure);
  Finding make_finding(const Failure& failure, Seconds timeout);
  void count_result(const Result& result) { statistics_.add(result); }
  void count_limit(const Failure& failure) { statistics_.add_limit(failure); }
  bool have_all_cases_errored() const { return statistics_.have_all_cases_errored(); }
  void fill_report(Report& report) const { statistics_.fill(report, selected_); }

 private:
  std::optional<Case> select_case(oracle::Case test_case) const;
  CaseGenerator& get_generator();

  Subject& subject_;
  const CheckOptions& options_;
  Capabilities capabilities_;
  /// Restricts the cases of the run, but not the probes that localize and shrink a failure.
  Capabilities selected_;
  CaseRunner runner_{subject_, capabilities_};
  std::optional<CaseGenerator> generator_;
  Statistics statistics_;
};

}  // namespace stridewise::oracle
