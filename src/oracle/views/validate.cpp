#include "oracle/views/validate.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "generate/step_fields.hpp"
#include "oracle/views/op_info.hpp"

namespace stridewise::oracle {
namespace {

/// Why the capabilities exclude a case; empty if they do not.
using SkipReason = std::string_view;

SkipReason check_features(FeatureSet features, FeatureSet excluded_features) {
  const FeatureSet matched_features = features & excluded_features;
  return matched_features.any() ? get_first_feature_name(matched_features) : SkipReason();
}

SkipReason check_extents(const Dims& extents, const Capabilities& capabilities) {
  if (!capabilities.supports_rank(extents.size())) return "ranks";
  const auto fits = [&](std::int64_t extent) {
    return magnitude(extent) <= capabilities.max_argument;
  };
  return std::ranges::all_of(extents, fits) ? SkipReason() : "max_argument";
}

bool is_small(const ViewState& state) {
  return volume(state.layout.extents()) <= max_checked_elements;
}

SkipReason check_base(const EvaluatedCase& evaluated, const Capabilities& capabilities) {
  const Case& test_case = evaluated.test_case;
  const ViewState& base = evaluated.view.states()[0];
  if (!capabilities.layout_only) {
    if (std::ranges::count(capabilities.itemsizes, test_case.itemsize) == 0) return "itemsizes";
    const std::int64_t max_count =
        capabilities.wide ? max_base_bytes / test_case.itemsize : max_checked_elements;
    if (volume(test_case.shape) > max_count) return "a base too large to allocate";
  }
  const SkipReason reason = check_extents(test_case.shape, capabilities);
  return reason.empty() ? check_features(base.features, capabilities.excluded_base_features)
                        : reason;
}

SkipReason check_arguments(const Step& step, const ViewState& before,
                           const Capabilities& capabilities) {
  SkipReason reason;
  for_each_integer(step, [&](Role /*role*/, std::int64_t value) {
    if (magnitude(value) > capabilities.max_argument) reason = "max_argument";
  });
  for_each_list(step, [&](Role /*role*/, const Dims& list) {
    if (!is<op::Unflatten>(step) && !capabilities.supports_rank(list.size())) reason = "ranks";
  });
  if (const auto* cast = std::get_if<op::Reinterpret>(&step); cast && !capabilities.layout_only) {
    if (cast->from_size != before.itemsize ||
        std::ranges::count(capabilities.itemsizes, cast->to_size) == 0) {
      reason = "itemsizes";
    }
  }
  return reason;
}

/// The intended result rank of an invalid step must be supported too. A step that is invalid only
/// because it exceeds 64 axes may be valid in the library.
bool has_supported_result_rank(const Step& step, const ViewState& before,
                               const Capabilities& capabilities) {
  const std::int64_t rank = std::ssize(before.layout.extents()) + get_op_traits(step).rank_change;
  return rank < 0 || capabilities.supports_rank(rank);
}

SkipReason check_step(const Step& step, const ViewState& before, const ViewState& after,
                      const Capabilities& capabilities) {
  const Capabilities::OpConfig& config = capabilities.ops[step.index()];
  if (!config.is_supported) return "ops";
  if (after.copied && !(is_small(before) && is_small(after))) return "a view too large to copy";
  if (after.features.has(Feature::checks) && !has_supported_result_rank(step, before, capabilities))
    return "ranks";
  if (config.excluded_features.has(Feature::negative_strides) && before.has_negative_stride())
    return "negative_strides";
  if (const SkipReason excluded_features = check_features(after.features, config.excluded_features);
      !excluded_features.empty())
    return excluded_features;
  const SkipReason reason = check_arguments(step, before, capabilities);
  return reason.empty() ? check_extents(after.layout.extents(), capabilities) : reason;
}

SkipReason check_chain(const Chain& chain, const ChainTrace& trace,
                       const Capabilities& capabilities) {
  if (trace.states().empty()) return {};
  if (trace.states().size() <= chain.size()) return "a step after an invalid one";
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const SkipReason reason =
        check_step(chain[i], trace.states()[i], trace.states()[i + 1], capabilities);
    if (!reason.empty()) return reason;
  }
  return {};
}

bool views_are_small(const ChainTrace& trace) {
  const auto& states = trace.states();
  return states.empty() || std::all_of(states.begin() + 1, states.end(), is_small);
}

/// Also evaluates the query.
SkipReason check_query(EvaluatedCase& evaluated, const Capabilities& capabilities) {
  const Case& test_case = evaluated.test_case;
  if (!capabilities.has(test_case.query)) return "asks";
  if (!is<queries::Describe>(test_case.query) &&
      !(views_are_small(evaluated.view) && views_are_small(evaluated.source))) {
    return "a view too large to list";
  }
  if (!evaluated.is_valid()) {
    const bool can_show_rejection =
        test_case.query.index() == get_query_for_invalid_chain(capabilities).index() ||
        is<queries::Read>(test_case.query);
    return can_show_rejection && evaluated.view.error() && !test_case.index &&
                   capabilities.has(get_query_for_invalid_chain(capabilities))
               ? SkipReason()
               : "an invalid chain with this query";
  }
  if (writes_data(test_case.query) && evaluated.view.last().read_only) return "read_only";
  if (test_case.index &&
      std::ranges::any_of(*test_case.index, [](std::int64_t i) { return i < 0; })) {
    return "a negative index";
  }
  if (!evaluate_query(evaluated, max_checked_elements) || evaluated.error)
    return "a query that is invalid for the view";
  return check_features(evaluated.features,
                        capabilities.get_query_config(test_case.query).excluded_features);
}

}  // namespace

InputResult<EvaluatedCase> validate_case(Case test_case, const Capabilities& capabilities) {
  auto evaluated = evaluate_chains(std::move(test_case), capabilities);
  if (!evaluated) return evaluated;
  SkipReason reason = check_base(*evaluated, capabilities);
  if (reason.empty()) reason = check_chain(evaluated->test_case.ops, evaluated->view, capabilities);
  if (reason.empty())
    reason = check_chain(evaluated->test_case.source, evaluated->source, capabilities);
  if (reason.empty()) reason = check_query(*evaluated, capabilities);
  if (!reason.empty()) return std::unexpected(std::format("outside the dialect ({})", reason));
  return evaluated;
}

std::optional<EvaluatedCase> validate_base(Case test_case, const Capabilities& capabilities) {
  auto evaluated = evaluate_chains(std::move(test_case), capabilities);
  if (!evaluated || !check_base(*evaluated, capabilities).empty()) return std::nullopt;
  return std::move(*evaluated);
}

bool try_append_step(Chain& chain, ChainTrace& trace, Step step, const Capabilities& capabilities) {
  if (!capabilities.ops[step.index()].is_supported || trace.error() ||
      !check_step_order(step, trace).empty()) {
    return false;
  }
  trace.push_step(step, capabilities);
  if (!check_step(step, trace.states()[chain.size()], trace.last(), capabilities).empty()) {
    trace.pop_step();
    return false;
  }
  chain.push_back(std::move(step));
  return true;
}

bool validate_query(EvaluatedCase& evaluated, const Capabilities& capabilities) {
  return check_query(evaluated, capabilities).empty();
}

Query get_query_for_invalid_chain(const Capabilities& capabilities) {
  return capabilities.lazy || !capabilities.has(queries::Describe()) ? Query(queries::Read())
                                                                     : queries::Describe();
}

}  // namespace stridewise::oracle
