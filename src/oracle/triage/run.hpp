#pragma once

// One run of a check: the known failures, then the stream of cases, then the report.

#include <algorithm>
#include <format>
#include <limits>
#include <ranges>
#include <vector>

#include "oracle/triage/baseline.hpp"
#include "oracle/triage/known_file.hpp"
#include "stridewise/oracle/check_options.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {

template <Check C>
class Run {
 public:
  using Signature = C::Signature;

  /// `slowdown` multiplies the default time limit.
  Run(C& check, const CheckOptions& options, double slowdown, Report& report)
      : check_(check),
        options_(options),
        report_(report),
        timeout_(options.timeout * slowdown),
        budget_(options.seconds.value_or(options.cases || options.replay != nullptr
                                             ? std::numeric_limits<double>::infinity()
                                             : default_seconds * slowdown)) {
    for (const KnownFailure& entry : options.known)
      known_.push_back({entry, C::parse_signature(entry.signature)});
  }

  void execute() {
    try {
      check_known_failures();
      if (options_.replay == nullptr) report_.coverage = {.core_count = check_.count_core_cases()};
      run_in_batches(check_,
                     options_.replay != nullptr
                         ? read_replayed_cases()
                         : check_.generate_cases([this] { return should_stop(); }),
                     *this);
      if (auto entry = check_.shut_down())
        triage_.add({std::move(entry->first), std::move(entry->second)});
      require_core_cases();
      is_complete_ = true;
      if (options_.record_known) record_known_failures();
    } catch (const Interrupted&) {
      report_.is_interrupted = true;
    } catch (const InputError& error) {
      report_.errors.emplace_back(error.what());
    }
    check_.fill_report(report_);
    classify_findings();
    report_.seconds = get_elapsed().count();
    if (report_.case_count == 0 && report_.errors.empty() && !report_.is_interrupted)
      report_.errors.emplace_back("no case was run");
  }

  // For `run_in_batches`.

  bool should_stop() const {
    if (options_.interrupt != nullptr && options_.interrupt->is_requested()) throw Interrupted();
    return get_elapsed() - std::min(triage_time_, budget_) >= budget_ || has_max_findings() ||
           check_.have_all_cases_errored();
  }

  bool should_skip(const C::Case& test_case) const {
    return options_.replay == nullptr && triage_.should_skip(test_case);
  }

  void on_batch(Seconds duration, const auto& replies) {
    if (std::ranges::any_of(replies,
                            [](const auto& reply) { return reply && C::is_fatal_reply(*reply); }))
      triage_time_ += duration;
    if (options_.progress)
      options_.progress({report_.case_count, new_finding_count_, get_elapsed().count()});
  }

  bool on_case(ScheduledCase<typename C::Case>&& scheduled,
               std::optional<typename C::Reply>&& reply) {
    if (report_.coverage) {
      report_.coverage->core_run_count += scheduled.is_core ? 1 : 0;
      report_.coverage->deterministic_fraction = scheduled.deterministic_fraction;
    }
    ++(reply ? report_.case_count : report_.skipped_count);
    if (!reply) return true;
    typename C::Result result = check_.compare(std::move(scheduled.test_case), std::move(*reply));
    check_.count_result(result);
    if (!is_failure(result.get_outcome())) return true;
    triage_failure(std::move(result));
    return !has_max_findings() && Clock::now() < deadline_;
  }

 private:
  struct Known {
    KnownFailure entry;
    Signature signature;
    bool has_run_case = false;
    bool has_run_baseline = entry.baseline.empty();
    bool has_regressed = false;
  };

  Seconds get_elapsed() const { return Clock::now() - start_; }
  bool has_max_findings() const {
    return new_finding_count_ + report_.findings.size() >= options_.max_findings;
  }

  /// The entry that suppresses `signature`: an equal one if possible.
  const Known* find_known(const Signature& signature) const {
    auto found = std::ranges::find(known_, signature, &Known::signature);
    if (found == known_.end())
      found = std::ranges::find_if(
          known_, [&](const Known& known) { return C::subsumes(known.signature, signature); });
    return found == known_.end() ? nullptr : &*found;
  }

  static bool are_related(const Signature& a, const Signature& b) {
    return C::subsumes(a, b) || C::subsumes(b, a);
  }

  void check_known_failures() {
    for (const Known& known : known_) {
      if (is_fatal(known.signature.outcome) && check_.get_process_count() == 0)
        check_.exclude(known.signature);
    }
    if (options_.replay != nullptr) return;
    const auto has_time = [&] { return !should_stop() && get_elapsed() < budget_; };
    for (Known& known : known_) {
      if (known.entry.case_json.empty() || !has_time()) continue;
      auto test_case = check_.parse_selected_case(known.entry.case_json);
      auto result = test_case ? check_.run_case(std::move(*test_case), timeout_) : std::nullopt;
      known.has_run_case =
          result && (result->get_outcome() == Outcome::passed || is_failure(result->get_outcome()));
      if (result && is_failure(result->get_outcome()))
        triage_failure(std::move(*result), &known.signature);
    }
    for (Known& known : known_) {
      auto entry = known.entry.baseline.begin();
      for (; entry != known.entry.baseline.end() && !known.has_regressed && has_time(); ++entry) {
        std::optional<Finding> finding =
            baselines_.find_regression(known.signature, {known.entry.baseline.begin(), entry + 1});
        known.has_regressed = finding.has_value();
        if (finding) report_.findings.push_back(std::move(*finding));
      }
      known.has_run_baseline = known.has_regressed || entry == known.entry.baseline.end();
    }
    triage_time_ = get_elapsed();
  }

  std::generator<ScheduledCase<typename C::Case>> read_replayed_cases() {
    for (const auto [line_number, object] :
         read_json_entries(*options_.replay, options_.replay_name)) {
      if (object.contains("signature") && !object.contains("case")) continue;
      std::optional<typename C::Case> test_case;
      try {
        test_case = check_.parse_replayed_case(object.value("case", object).dump());
      } catch (const InputError& error) {
        constexpr std::size_t max_error_count = 10;
        if (report_.errors.size() == max_error_count)
          throw InputError("further cases were not replayed");
        report_.errors.push_back(
            std::format("{}: line {}: {}", options_.replay_name, line_number, error.what()));
      }
      if (test_case) co_yield {std::move(*test_case)};
    }
  }

  void triage_failure(C::Result result, const Signature* expected = nullptr) {
    const Clock::time_point start = Clock::now();
    const std::int64_t id = expected != nullptr ? 0 : C::get_id(result.evaluated);
    const Seconds timeout = get_probe_timeout(timeout_, result.get_outcome());
    const typename C::Failure failure = check_.localize(std::move(result), timeout);
    if (expected == nullptr && options_.replay == nullptr) check_.require_working_adapter(failure);
    if (failure.is_limit()) {
      check_.count_limit(failure);
    } else {
      const std::size_t entry_count = triage_.get_entries().size();
      const Signature signature = triage_.add(failure, expected).signature;
      if (is_fatal(signature.outcome)) triage_.back_off(signature, id);
      if (triage_.get_entries().size() != entry_count) {
        new_finding_count_ = std::ranges::count_if(
            triage_.get_distinct_entries(),
            [&](const auto& entry) { return find_known(entry.signature) == nullptr; });
      }
    }
    triage_time_ += Clock::now() - start;
  }

  void require_core_cases() {
    const std::optional<Coverage>& coverage = report_.coverage;
    if (!coverage || options_.cases || options_.seconds || has_max_findings() ||
        check_.have_all_cases_errored())
      return;
    if (coverage->core_run_count < coverage->core_count) {
      report_.errors.push_back(std::format(
          "only {} of the {} core cases ran in the default {} s; raise --seconds or set --cases",
          coverage->core_run_count, coverage->core_count, budget_.count()));
    }
    for (const Known& known : known_) {
      if (!known.has_run_baseline)
        report_.errors.push_back(std::format(
            "the baseline of {} did not finish in the default {} s; raise --seconds or set --cases",
            known.entry.signature, budget_.count()));
    }
  }

  /// Entries that still fail keep their signatures, so that their notes stay with them.
  void record_known_failures() {
    const auto entries = triage_.get_distinct_entries();
    const auto record = [&](const Signature& signature, KnownFailure entry) {
      // A run of selected cases could record only part of a baseline.
      if (entry.baseline.empty() || (options_.ops.empty() && options_.asks.empty()))
        entry.baseline = baselines_.record(
            signature, Seconds(default_seconds) / 3 / std::max<std::size_t>(entries.size(), 1));
      report_.recorded.push_back(std::move(entry));
    };
    for (const Known& known : known_) {
      KnownFailure entry = known.entry;
      const auto& all = triage_.get_entries();
      auto found = std::ranges::find(all, known.signature, &Triage<C>::Entry::signature);
      if (found == all.end())
        found = std::ranges::find_if(
            all, [&](const auto& other) { return C::subsumes(known.signature, other.signature); });
      if (found != all.end()) entry.case_json = found->finding.test_case.json;
      if (still_fails(known)) record(known.signature, std::move(entry));
    }
    for (const auto& entry : entries) {
      if (find_known(entry.signature) == nullptr)
        record(entry.signature, {entry.finding.signature, entry.finding.test_case.json});
    }
  }

  bool still_fails(const Known& known) const {
    return known.has_regressed ||
           std::ranges::any_of(triage_.get_entries(), [&](const auto& entry) {
             return are_related(known.signature, entry.signature);
           });
  }

  void classify_findings() {
    for (auto& entry : triage_.get_distinct_entries()) {
      const Known* known = find_known(entry.signature);
      if (known != nullptr) entry.finding.note = known->entry.note;
      (known != nullptr ? report_.known : report_.findings).push_back(std::move(entry.finding));
    }
    const bool is_thorough = report_.coverage &&
                             report_.case_count + report_.skipped_count >= default_cases &&
                             options_.shard.count == 1;
    for (const Known& known : known_) {
      const bool is_failing = still_fails(known);
      if (is_failing && (known.has_run_baseline || options_.replay != nullptr)) continue;
      const bool is_fixed = !is_failing && is_complete_ && known.has_run_baseline &&
                            check_.can_show_absence(known.signature) &&
                            (known.entry.case_json.empty() ? is_thorough : known.has_run_case);
      (is_fixed ? report_.fixed : report_.unchecked).push_back(known.entry);
    }
  }

  C& check_;
  const CheckOptions& options_;
  Report& report_;
  Seconds timeout_;
  Seconds budget_;
  Clock::time_point start_ = Clock::now();
  /// Known failures and triage may take as long as the cases do.
  Clock::time_point deadline_ = make_deadline(2 * budget_);
  std::vector<Known> known_;
  Triage<C> triage_{check_,
                    {timeout_, std::clamp(budget_, Seconds(5), Seconds(20)), deadline_,
                     options_.known | std::views::transform([](const KnownFailure& entry) {
                       return C::parse_signature(entry.signature);
                     }) | std::ranges::to<std::vector>()}};
  Baselines<C> baselines_{check_, triage_, timeout_};
  Seconds triage_time_{0};
  std::size_t new_finding_count_ = 0;
  bool is_complete_ = false;
};

}  // namespace stridewise::oracle
