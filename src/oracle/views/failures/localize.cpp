#include "oracle/views/failures/localize.hpp"

#include <algorithm>
#include <utility>

#include "oracle/views/cases/adapt.hpp"

namespace stridewise::oracle {
namespace {

bool is_property_failure(Verdict verdict) { return !verdict.property_site.empty(); }

/// Python libraries raise OverflowError for arguments past int32.
bool is_rejection(Outcome outcome) {
  return outcome == Outcome::refused || outcome == Outcome::exception;
}

bool is_view_failure(const std::optional<CaseResult>& result) {
  return result && is_failure(result->get_outcome()) && !is_property_failure(result->verdict);
}

/// Whether a passing reply proves that the subject's layout is correct.
bool confirms_layout(const CaseResult& result, const Capabilities& capabilities) {
  const ViewState& state = result.evaluated.view.last();
  const auto& view = result.reply.view;
  if (capabilities.lazy || state.copied || !view) return false;
  return state.size_features.has(Feature::empty) || (view->strides && view->offset);
}

class Localizer {
 public:
  Localizer(CaseRunner& runner, const CaseResult& failed, Seconds timeout)
      : runner_(runner),
        timeout_(timeout),
        capabilities_(runner.capabilities()),
        failed_(failed),
        test_case_(failed.evaluated.test_case) {}

  std::optional<LocalizedFailure> search(const Chain& chain, std::size_t min_length) {
    Case prefix = make_case(test_case_.itemsize, test_case_.shape, queries::Describe());
    prefix.modulus = test_case_.modulus;
    for (std::size_t length = min_length; length <= chain.size(); ++length) {
      prefix.ops.assign(chain.begin(), chain.begin() + static_cast<std::ptrdiff_t>(length));
      if (auto failure = check_prefix(prefix, &chain == &test_case_.ops && length == chain.size()))
        return failure;
    }
    return std::nullopt;
  }

  /// A copy that is wrong in the same way as a read of its source is the same bug.
  std::optional<LocalizedFailure> read_source() {
    Case source_case = test_case_;
    source_case.query = queries::Read();
    source_case.ops = std::exchange(source_case.source, {});
    auto read = runner_.run_case(std::move(source_case), timeout_);
    if (!is_view_failure(read) || is_fatal(read->get_outcome()) != is_fatal(failed_.get_outcome()))
      return std::nullopt;
    return LocalizedFailure{std::move(*read), FailureSite::query};
  }

  std::optional<LocalizedFailure> first_property_failure;

 private:
  /// The original result replaces a probe that would repeat it, and perhaps a crash.
  std::optional<CaseResult> probe_prefix(Case prefix, Query requested, bool is_full_chain) {
    prefix.query = requested;
    auto evaluated = evaluate_chains(std::move(prefix), capabilities_);
    if (!evaluated || !select_query(*evaluated, capabilities_)) return std::nullopt;
    // A rejected address query would hide the wrong shape that caused it.
    if (failed_.verdict != Verdict::wrong_address) evaluated->test_case.index.reset();
    const bool may_be_index_failure = test_case_.index && failed_.reply.status != ReplyStatus::ok;
    if (is_full_chain && evaluated->test_case.query.index() == test_case_.query.index() &&
        !may_be_index_failure)
      return failed_;
    return runner_.run_case(std::move(*evaluated), timeout_);
  }

  std::optional<LocalizedFailure> check_prefix(const Case& prefix, bool is_full_chain) {
    auto result = probe_prefix(prefix, queries::Describe(), is_full_chain);
    if (!result) return std::nullopt;
    const bool was_read = is<queries::Read>(result->evaluated.test_case.query);
    if (is_view_failure(result)) {
      const bool direct = !was_read || !result->evaluated.is_valid() ||
                          result->verdict == Verdict::wrong_shape ||
                          result->verdict == Verdict::wrong_layout;
      return direct ? LocalizedFailure{std::move(*result), FailureSite::step}
                    : attribute_data_failure(std::move(*result));
    }
    if (!result->evaluated.is_valid()) return std::nullopt;
    if (result->verdict == failed_.verdict && !first_property_failure) {
      first_property_failure = {*result, FailureSite::property};
    }
    if (confirms_layout(*result, capabilities_)) return std::nullopt;
    if (failed_.verdict == Verdict::wrong_address) return check_addresses(std::move(*result));
    if (was_read || is_property_failure(failed_.verdict) || !capabilities_.has(queries::Read()))
      return std::nullopt;
    auto read = probe_prefix(prefix, queries::Read(), is_full_chain);
    // A view that is too large to read falls back to `describe`.
    if (read && read->verdict == Verdict::passed &&
        !is<queries::Read>(read->evaluated.test_case.query))
      return check_addresses(std::move(*read));
    if (!is_view_failure(read)) return std::nullopt;
    return attribute_data_failure(std::move(*read));
  }

  /// The address of the first element and of the last along each axis give the whole layout.
  std::optional<LocalizedFailure> check_addresses(CaseResult described) {
    if (described.verdict == Verdict::wrong_address)
      return attribute_data_failure(std::move(described));
    const ViewState& state = described.evaluated.view.last();
    if (state.copied || state.size_features.has(Feature::empty) ||
        !is<queries::Describe>(described.evaluated.test_case.query))
      return std::nullopt;
    const Dims& extents = described.evaluated.view.layout().extents();
    for (std::size_t axis = 0; axis <= extents.size(); ++axis) {
      Case probe = described.evaluated.test_case;
      probe.index = Dims(extents.size());
      if (axis < extents.size()) (*probe.index)[axis] = extents[axis] - 1;
      auto result = runner_.run_case(std::move(probe), timeout_);
      const bool shows_wrong_layout =
          result && (result->verdict == Verdict::wrong_address ||
                     (failed_.verdict != Verdict::wrong_address && is_view_failure(result)));
      if (shows_wrong_layout) return attribute_data_failure(std::move(*result));
    }
    return std::nullopt;
  }

  /// For a failure that shows only in values or addresses, tests whether it occurs without the
  /// steps.
  LocalizedFailure attribute_data_failure(CaseResult result) {
    const FailureSite other =
        result.verdict == Verdict::wrong_address ? FailureSite::property : FailureSite::query;
    if (result.evaluated.test_case.ops.empty()) return {std::move(result), other};
    LocalizedFailure failure = {std::move(result), FailureSite::step_or_query};
    const ViewState& state = failure.evaluated().view.last();
    if (failure.is_limit()) return failure;

    Case direct = failure.evaluated().test_case;
    direct.ops = {
        as_strided(state.layout.extents(), state.layout.strides(), state.layout.offset())};
    if (state.copied || failure.site() == op::AsStrided::name) return failure;
    auto direct_result = runner_.run_case(std::move(direct), timeout_);
    if (!direct_result || direct_result->verdict == Verdict::unsupported) return failure;
    failure.site_kind =
        direct_result->verdict == failure.result.verdict ? other : FailureSite::step;
    return failure;
  }

  CaseRunner& runner_;
  Seconds timeout_;
  const Capabilities& capabilities_;
  const CaseResult& failed_;
  const Case& test_case_;
};

/// The step that a reply reports as rejected, if its values exceed int32.
std::optional<LocalizedFailure> find_reported_limit(const CaseResult& failed,
                                                    const Capabilities& capabilities) {
  const std::int64_t at = failed.reply.at.value_or(-1);
  if (!is_rejection(failed.get_outcome()) || at < 0 ||
      at >= std::ssize(failed.evaluated.test_case.ops) ||
      !failed.evaluated.view.states()[at + 1].features.has(Feature::past_limit)) {
    return std::nullopt;
  }
  const Case& test_case = failed.evaluated.test_case;
  Case prefix =
      make_case(test_case.itemsize, test_case.shape, get_query_for_invalid_chain(capabilities));
  prefix.ops.assign(test_case.ops.begin(), test_case.ops.begin() + at + 1);
  return LocalizedFailure{
      {evaluate_chains(std::move(prefix), capabilities).value(), failed.reply, failed.verdict},
      FailureSite::step};
}

}  // namespace

std::string_view LocalizedFailure::site() const {
  const Case& test_case = evaluated().test_case;
  if (site_kind == FailureSite::query) return get_query_site(test_case);
  if (site_kind != FailureSite::property)
    return test_case.ops.empty() ? "base" : get_step_name(test_case.ops.back().index());
  return result.verdict.property_site;
}

bool LocalizedFailure::may_be_at(std::string_view name) const {
  return site() == name ||
         (site_kind == FailureSite::step_or_query && get_query_site(evaluated().test_case) == name);
}

FeatureSet LocalizedFailure::get_features_in(const EvaluatedCase& other) const {
  if (site_kind == FailureSite::step || site_kind == FailureSite::step_or_query)
    return other.view.last().features;
  return other.features;
}

bool LocalizedFailure::is_limit() const {
  return is_rejection(result.get_outcome()) && get_features().has(Feature::past_limit);
}

LocalizedFailure localize_failure(CaseRunner& runner, CaseResult failed, Seconds timeout) {
  if (auto limit = find_reported_limit(failed, runner.capabilities())) return std::move(*limit);
  const Case& test_case = failed.evaluated.test_case;
  Localizer localizer(runner, failed, timeout);
  auto failure = localizer.search(test_case.ops, 0);
  if (!failure && !is_property_failure(failed.verdict))
    failure = localizer.search(test_case.source, 1);
  if (!failure && is_property_failure(failed.verdict))
    failure = std::move(localizer.first_property_failure);
  if (!failure && is<queries::Copy>(test_case.query) && !is_property_failure(failed.verdict))
    failure = localizer.read_source();
  if (failure) return std::move(*failure);
  const FailureSite site_kind = is_property_failure(failed.verdict) ? FailureSite::property
                                : failed.evaluated.is_valid()       ? FailureSite::query
                                                                    : FailureSite::step;
  return {std::move(failed), site_kind};
}

}  // namespace stridewise::oracle
