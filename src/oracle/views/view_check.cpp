#include "oracle/views/view_check.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "generate/step_fields.hpp"
#include "oracle/views/cases/baseline_cases.hpp"
#include "oracle/views/validate.hpp"
#include "stridewise/notation.hpp"
#include "stridewise/oracle/expression.hpp"
#include "stridewise/oracle/input_error.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {

static_assert(Check<ViewCheck>);

ViewCheck::ViewCheck(Subject& subject, const CheckOptions& options)
    : subject_(subject), options_(options), capabilities_(Capabilities::of(subject.dialect())) {
  capabilities_.wide = options.wide;
  selected_ = capabilities_.select(options.ops, options.asks);
}

CaseGenerator& ViewCheck::get_generator() {
  return generator_ ? *generator_ : generator_.emplace(selected_, options_.seed);
}

std::int64_t ViewCheck::count_core_cases() {
  const std::int64_t count = get_generator().get_core_count();
  return count / options_.shard.count +
         (options_.shard.index < count % options_.shard.count ? 1 : 0);
}

std::generator<ScheduledCase<EvaluatedCase>> ViewCheck::generate_cases(
    std::function<bool()> should_stop) {
  constexpr std::int64_t stop_check_interval = 1 << 16;
  CaseGenerator& generator = get_generator();
  const std::int64_t last_id =
      options_.cases.value_or(options_.seconds ? int64_max : default_cases);
  while (generator.position() < last_id) {
    if (generator.position() % options_.shard.count == options_.shard.index) {
      ScheduledCase<EvaluatedCase> scheduled = {generator.next()};
      scheduled.is_core = generator.position() <= generator.get_core_count();
      scheduled.deterministic_fraction = generator.get_deterministic_fraction();
      co_yield std::move(scheduled);
    } else {
      generator.skip();
      if (generator.position() % stop_check_interval == 0 && should_stop()) co_return;
    }
  }
}

std::generator<EvaluatedCase> ViewCheck::generate_baseline_cases(Signature signature) const {
  for (oracle::Case& test_case : list_baseline_cases(signature, capabilities_))
    co_yield validate_case(std::move(test_case), capabilities_).value();
}

std::optional<EvaluatedCase> ViewCheck::select_case(oracle::Case test_case) const {
  test_case.want_snippet = test_case.snippet_only = false;
  auto evaluated = validate_case(std::move(test_case), selected_);
  return evaluated ? std::optional(std::move(*evaluated)) : std::nullopt;
}

std::optional<EvaluatedCase> ViewCheck::parse_notation(const std::string& text) const {
  return select_case(parse_case_notation(text));
}

std::optional<EvaluatedCase> ViewCheck::parse_selected_case(const std::string& json) const {
  return select_case(parse_case(json));
}

std::optional<EvaluatedCase> ViewCheck::parse_replayed_case(const std::string& json) const {
  const oracle::Case test_case = parse_case(json);
  if (auto selected = select_case(test_case)) return selected;
  const auto evaluated = validate_case(test_case, capabilities_);
  if (!evaluated)
    throw InputError(std::format("cannot replay {}: {}", to_string(test_case), evaluated.error()));
  return std::nullopt;
}

std::vector<std::optional<Reply>> ViewCheck::run_batch(
    std::span<const EvaluatedCase* const> cases) {
  const auto plain_cases =
      cases |
      std::views::transform([](const EvaluatedCase* evaluated) { return &evaluated->test_case; }) |
      std::ranges::to<std::vector>();
  return subject_.run_batch(plain_cases, Seconds(options_.timeout * get_slowdown()));
}

void ViewCheck::require_working_adapter(const Failure& failure) const {
  if (runner_.has_replied()) return;
  throw InputError("the adapter crashed or timed out on every case: " +
                   failure.result.reply.message.value_or(""));
}

std::optional<std::pair<Signature, Finding>> ViewCheck::shut_down() {
  const auto message = subject_.shut_down(Seconds(options_.timeout * get_slowdown()));
  if (!message) return std::nullopt;
  // No case caused the crash, but a replay needs one.
  const Signature signature = {"subject", Outcome::crash, {Feature::at_exit}};
  const Reply reply = {.status = ReplyStatus::crashed, .message = message};
  Finding finding = make_finding_without_snippet(
      {{CaseGenerator(capabilities_, default_seed).next(), reply, Verdict::crash}});
  finding.signature = to_string(signature);
  finding.expected.text = "exit status 0 at the end of the input";
  finding.count = 1;
  return std::pair(signature, std::move(finding));
}

Signature ViewCheck::get_cache_key(const Failure& failure) {
  const oracle::Case& test_case = failure.evaluated().test_case;
  return {std::string(failure.site()), failure.result.get_outcome(),
          failure.get_features().add(Feature::result_layout,
                                     failure.result.verdict == Verdict::wrong_result_layout),
          accesses_data(test_case.query) ? test_case.itemsize : 0};
}

std::vector<Signature> ViewCheck::list_alternative_signatures(const Signature& signature,
                                                              const Failure& failure) {
  const EvaluatedCase& evaluated = failure.evaluated();
  const oracle::Case& test_case = evaluated.test_case;
  std::vector<Signature> alternatives;
  if (signature.conditions.has(Feature::huge)) {
    // Huge numbers in several steps must all shrink at once, which rarely works.
    if (test_case.ops.size() > 1)
      alternatives.push_back(
          {signature.site, signature.outcome, failure.get_features() - FeatureSet{Feature::huge}});
  } else if (failure.site_kind == FailureSite::step_or_query) {
    alternatives.push_back({std::string(get_query_site(test_case)), signature.outcome,
                            evaluated.features, test_case.itemsize});
  }
  // A copy has no guard bytes, so an earlier view that exceeds it may still read the correct
  // values.
  const auto& states = evaluated.view.states();
  for (std::size_t k = 1; k + 1 < states.size(); ++k) {
    if (!states[k - 1].copied) continue;
    alternatives.push_back({std::string(get_step_name(test_case.ops[k - 1].index())),
                            Outcome::wrong, states[k].features, test_case.itemsize});
  }
  return alternatives;
}

std::tuple<bool, bool, bool, Outcome, int, std::int64_t, Signature> ViewCheck::get_merge_rank(
    const Signature& signature, const std::vector<Signature>& alternatives) {
  const bool may_be_earlier_step = std::ranges::any_of(alternatives, [](const Signature& other) {
    return other.itemsize != 0 && find_step_kind(other.site);
  });
  const int implied_count = signature.conditions.has(Feature::negative_steps) ? 2 : 0;
  return {may_be_earlier_step,
          !find_query(signature.site) && signature.site != "address",
          signature.conditions.has(Feature::huge),
          signature.outcome,
          signature.conditions.count() + implied_count,
          signature.itemsize,
          signature};
}

bool ViewCheck::can_show_absence(const Signature& signature) const {
  return options_.ops.empty() && options_.asks.empty() && signature.site != "subject" &&
         !runner_.is_excluded(signature) && statistics_.has_run(signature.site);
}

std::string ViewCheck::describe_failure(const Result& result) {
  if (result.verdict == Verdict::passed) return "";
  std::string text(result.verdict.kind);
  if (result.verdict == Verdict::wrong_shape && result.reply.view)
    text += ' ' + stridewise::to_string(result.reply.view->shape);
  return text;
}

Finding ViewCheck::make_finding_without_snippet(const Failure& failure) {
  const Reply expected = make_expected_reply(failure.evaluated());
  return {.kind = std::string(failure.result.verdict.kind),
          .test_case = render(failure.evaluated()),
          .expected = render_reply(expected, failure.result.reply),
          .actual = render_reply(failure.result.reply, expected)};
}

Finding ViewCheck::make_finding(const Failure& failure, Seconds timeout) {
  Finding finding = make_finding_without_snippet(failure);
  EvaluatedCase request = failure.evaluated();
  request.test_case.want_snippet = true;
  request.test_case.snippet_only = is_fatal(failure.result.get_outcome());
  if (const auto result = run_case(std::move(request), timeout))
    finding.snippet = result->reply.snippet.value_or("");
  return finding;
}

}  // namespace stridewise::oracle
