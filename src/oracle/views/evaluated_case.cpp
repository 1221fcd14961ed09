#include "oracle/views/evaluated_case.hpp"

#include <format>
#include <utility>

#include "oracle/views/op_info.hpp"
#include "oracle/views/queries/all.hpp"

namespace stridewise::oracle {
namespace {

InputResult<void> evaluate_chain(ChainTrace& trace, const Chain& chain, std::string_view field,
                                 const Capabilities& capabilities) {
  for (std::size_t i = 0; i < chain.size() && !trace.error(); ++i) {
    if (const std::string_view reason = check_step_order(chain[i], trace); !reason.empty()) {
      return std::unexpected(
          std::format("{}[{}]: {} {}", field, i, get_step_name(chain[i].index()), reason));
    }
    trace.push_step(chain[i], capabilities);
  }
  return {};
}

FeatureSet get_query_features(const ViewState& state) {
  FeatureSet features = state.size_features;
  if (state.features.has(Feature::wild_unused_strides)) {
    features |= state.features & FeatureSet{Feature::wild_unused_strides, Feature::huge};
  }
  features.add(Feature::past_limit, features.has(Feature::huge));
  features.add(Feature::negative_strides, state.has_negative_stride());
  return features;
}

InputResult<void> check_listable(const ChainTrace& trace, Query query, std::int64_t max_count) {
  if (trace.last().resized)
    return std::unexpected("reinterpret changes the item size, so the query must be describe");
  if (!is<queries::Read>(query) && trace.last().copied) {
    return std::unexpected(
        std::format("{} cannot follow an operation that may copy", get_query_name(query)));
  }
  return check_element_count("the result", trace.get_max_element_count(), max_count);
}

Description describe(const ViewState& state) {
  const reference::Layout& layout = state.layout;
  Description view{.shape = layout.extents()};
  if (state.copied) return view;
  if (!state.size_features.has(Feature::empty)) {
    view.strides = layout.strides();
    view.offset = layout.offset();
  }
  view.c_contiguous = layout.is_c_contiguous();
  view.f_contiguous = layout.is_f_contiguous();
  view.required_size = layout.required_size();
  return view;
}

}  // namespace

InputResult<void> check_element_count(std::string_view name, std::int64_t count,
                                      std::int64_t max_count) {
  if (count <= max_count) return {};
  return std::unexpected(std::format("{} has {} elements, too many to list (the limit is {})", name,
                                     count, max_count));
}

std::string_view check_step_order(const Step& step, const ChainTrace& trace) {
  const ChainPosition position = get_op_traits(step).position;
  if (position == ChainPosition::first && trace.states().size() > 1) return "must come first";
  if (position == ChainPosition::before_any_copy && trace.last().copied)
    return "cannot follow an operation that may copy";
  return {};
}

InputResult<EvaluatedCase> evaluate_chains(Case test_case, const Capabilities& capabilities) {
  auto base = reference::Layout::row_major(test_case.shape);
  if (!base) return std::unexpected("the base is invalid: " + base.error().message);
  EvaluatedCase evaluated{std::move(test_case)};
  if (has_source(evaluated.test_case.query)) {
    evaluated.source = ChainTrace(*base, evaluated.test_case.itemsize);
    auto result =
        evaluate_chain(evaluated.source, evaluated.test_case.source, "source", capabilities);
    if (!result) return std::unexpected(result.error());
  }
  evaluated.view = ChainTrace(std::move(*base), evaluated.test_case.itemsize);
  auto result = evaluate_chain(evaluated.view, evaluated.test_case.ops, "ops", capabilities);
  if (!result) return std::unexpected(result.error());
  return evaluated;
}

InputResult<void> evaluate_query(EvaluatedCase& evaluated, std::int64_t max_count) {
  if (!evaluated.is_valid()) return {};
  const Case& test_case = evaluated.test_case;
  evaluated.features = get_query_features(evaluated.view.last());
  if (!is<queries::Describe>(test_case.query)) {
    if (auto listable = check_listable(evaluated.view, test_case.query, max_count); !listable)
      return listable;
  }
  if (has_source(test_case.query)) {
    if (auto listable = check_listable(evaluated.source, test_case.query, max_count); !listable)
      return listable;
    evaluated.features |= get_query_features(evaluated.source.last());
  }
  return visit_semantics(test_case.query,
                         [&](auto semantics) { return semantics.evaluate(evaluated, max_count); });
}

Reply make_expected_reply(const EvaluatedCase& evaluated) {
  const Case& test_case = evaluated.test_case;
  Reply reply{.id = test_case.id};
  if (!evaluated.is_valid()) {
    const std::optional<Error>* error = &evaluated.error;
    if (evaluated.view.error()) {
      error = &evaluated.view.error();
      reply.at = std::ssize(evaluated.view.states()) - 2;
    } else if (evaluated.source.error()) {
      error = &evaluated.source.error();
      reply.source_at = std::ssize(evaluated.source.states()) - 2;
    }
    reply.status = ReplyStatus::rejected;
    reply.reason = to_string((*error)->code);
    reply.message = (*error)->message;
    return reply;
  }

  reply.view = describe(evaluated.view.last());
  visit_semantics(test_case.query,
                  [&](auto semantics) { semantics.set_expected(evaluated, reply); });
  return reply;
}

}  // namespace stridewise::oracle
