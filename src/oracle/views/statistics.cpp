#include "oracle/views/statistics.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "oracle/text/text.hpp"
#include "oracle/views/rendering.hpp"

namespace stridewise::oracle {
namespace {

constexpr std::size_t max_reported_errors = 3;

/// The step of `ops` that was rejected: `reply.at`, or else the first invalid or huge step.
std::optional<std::size_t> find_rejecting_step(const CaseResult& result) {
  const EvaluatedCase& evaluated = result.evaluated;
  const std::int64_t at = result.reply.at.value_or(-1);
  if (at >= 0 && at < std::ssize(evaluated.test_case.ops)) return at;
  for (std::size_t i = 0; i < evaluated.test_case.ops.size(); ++i) {
    const FeatureSet features = evaluated.view.states()[i + 1].features;
    if (features.has(Feature::checks) || features.has(Feature::past_limit)) return i;
  }
  return std::nullopt;
}

}  // namespace

void Statistics::add(const CaseResult& result) {
  const Case& test_case = result.evaluated.test_case;
  const bool is_rejected = result.reply.status == ReplyStatus::rejected;
  const bool unsupported = result.verdict == Verdict::unsupported;
  ++case_count_;
  unsupported_count_ += unsupported ? 1 : 0;
  if (result.verdict == Verdict::adapter_error) {
    ++adapter_error_count_;
    if (case_by_error_.size() < max_reported_errors) {
      case_by_error_.try_emplace(sanitize_text(result.reply.message.value_or("no message")),
                                 to_string(test_case));
    }
  }

  // A rejection ends a case, so the steps after it have not run.
  const auto rejecting_step = is_rejected ? find_rejecting_step(result) : std::nullopt;
  const std::size_t reached_count = rejecting_step ? *rejecting_step + 1 : test_case.ops.size();
  std::bitset<step_kind_count> counted;
  const auto count = [&](CaseCounts& counts) {
    ++counts.run_count;
    counts.unsupported_count += unsupported ? 1 : 0;
  };
  for (std::size_t i = 0; i < reached_count + (is_rejected ? 0 : test_case.source.size()); ++i) {
    const std::size_t kind =
        (i < reached_count ? test_case.ops[i] : test_case.source[i - reached_count]).index();
    if (!counted[kind]) count(ops_[kind]);
    counted.set(kind);
  }
  if (!is_rejected && !unsupported) {
    completed_ops_ |= counted;
    completed_queries_.set(test_case.query.index());
  }
  if (rejecting_step) ++ops_[test_case.ops[*rejecting_step].index()].rejected_count;
  CaseCounts& query = queries_[test_case.query.index()];
  count(query);
  query.rejected_count += is_rejected ? 1 : 0;
}

void Statistics::add_limit(const LocalizedFailure& failure) {
  constexpr std::int64_t max_compared_count = 100;
  Limit& limit = limits_[std::string(failure.site())];
  if (++limit.count > max_compared_count) return;
  Rendering test_case = render_case(failure.evaluated().test_case);
  if (limit.count > 1 && test_case.text.size() >= limit.test_case.text.size()) return;
  limit = {std::string(failure.site()), std::move(test_case),
           failure.result.reply.message.value_or(""), limit.count};
}

bool Statistics::has_run(std::string_view site) const {
  if (const auto kind = find_step_kind(site)) return completed_ops_[*kind];
  if (const auto query = find_query(site)) return completed_queries_[query->index()];
  return completed_queries_.any();
}

bool Statistics::have_all_cases_errored() const {
  return case_count_ >= 100 && adapter_error_count_ == case_count_;
}

void Statistics::fill(Report& report, const Capabilities& capabilities) const {
  report.case_count = case_count_;
  report.limits = limits_ | std::views::values | std::ranges::to<std::vector>();
  report.tables = {{"ops", "Operation"}, {"asks", "Ask"}};
  for (const auto& [message, test_case] : case_by_error_) {
    report.errors.push_back(std::format("the adapter failed on {} cases, such as {}: {}",
                                        adapter_error_count_, test_case, message));
  }
  const auto make_row = [&](CaseCounts counts, std::string_view name, bool has_completed) {
    counts.name = name;
    // An adapter may reject the invalid cases of an operation before it finds that it lacks it.
    const bool has_enough_samples =
        counts.unsupported_count >= std::clamp<std::int64_t>(counts.run_count, 1, 10);
    if (!has_completed && has_enough_samples && unsupported_count_ != case_count_) {
      report.errors.push_back(
          std::format("{} is declared, but all {} cases that reached it were unsupported", name,
                      counts.unsupported_count));
    }
    return counts;
  };
  for (const std::size_t kind : capabilities.kinds) {
    report.tables[0].rows.push_back(
        make_row(ops_[kind], get_step_name(kind), completed_ops_[kind]));
  }
  for (const Query query : all_queries) {
    const auto kind = query.index();
    if (capabilities.has(query))
      report.tables[1].rows.push_back(
          make_row(queries_[kind], get_query_name(query), completed_queries_[kind]));
  }
  if (case_count_ > 0 && unsupported_count_ == case_count_) {
    report.errors.emplace_back("every case was unsupported, so nothing was tested");
  }
}

}  // namespace stridewise::oracle
