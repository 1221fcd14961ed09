#include "oracle/views/cases/adapt.hpp"

#include <algorithm>
#include <utility>

#include "generate/numbers.hpp"
#include "oracle/views/op_info.hpp"

namespace stridewise::oracle {
namespace {

bool add_permute_as_transposes(Chain& chain, ChainTrace& trace, const Dims& axes,
                               const Capabilities& capabilities) {
  Dims order = identity_permutation(trace.layout().rank());
  if (!std::ranges::is_permutation(axes, order)) return false;
  for (std::int64_t index = 0; index < std::ssize(axes); ++index) {
    const std::int64_t from = std::ranges::find(order, axes[index]) - order.begin();
    if (from == index) continue;
    if (!try_append_step(chain, trace, transpose(index, from), capabilities)) return false;
    std::swap(order[index], order[from]);
  }
  return true;
}

bool try_query(EvaluatedCase& evaluated, Query query, const Capabilities& capabilities) {
  Case& test_case = evaluated.test_case;
  test_case.query = query;
  if (!has_source(query)) {
    test_case.source.clear();
    evaluated.source = {};
  }
  evaluated.error.reset();
  if (!is<queries::Describe>(query) || !evaluated.is_valid()) {
    test_case.index.reset();
  } else if (!test_case.index && !evaluated.view.last().size_features.has(Feature::empty)) {
    test_case.index = evaluated.view.layout().extents();
    for (std::int64_t& position : *test_case.index) --position;
  }
  return validate_query(evaluated, capabilities);
}

}  // namespace

Case make_case(std::int64_t itemsize, Dims shape, Query query) {
  return {.itemsize = itemsize, .shape = std::move(shape), .query = query};
}

bool add_step(Chain& chain, ChainTrace& trace, const Step& step, const Capabilities& capabilities) {
  if (try_append_step(chain, trace, step, capabilities)) return true;
  if (const auto* order = std::get_if<op::Permute>(&step)) {
    return !capabilities.ops[step.index()].is_supported &&
           add_permute_as_transposes(chain, trace, order->axes, capabilities);
  }
  for (Step& equivalent : get_equivalent_steps(step, trace.layout())) {
    if (try_append_step(chain, trace, std::move(equivalent), capabilities)) return true;
  }
  return false;
}

bool select_query(EvaluatedCase& evaluated, const Capabilities& capabilities) {
  if (evaluated.view.error())
    return try_query(evaluated, get_query_for_invalid_chain(capabilities), capabilities);
  const Query requested = evaluated.test_case.query;
  if (try_query(evaluated, requested, capabilities)) return true;
  if (has_source(requested)) return false;
  return (!is<queries::Read>(requested) && try_query(evaluated, queries::Read(), capabilities)) ||
         (!is<queries::Describe>(requested) &&
          try_query(evaluated, queries::Describe(), capabilities));
}

std::optional<EvaluatedCase> adapt_to_capabilities(Case requested,
                                                   const Capabilities& capabilities) {
  if (has_source(requested.query) && !capabilities.has(requested.query)) return std::nullopt;
  const Chain ops = std::exchange(requested.ops, {});
  const Chain source = std::exchange(requested.source, {});
  auto evaluated = validate_base(std::move(requested), capabilities);
  const auto add_all = [&](Chain& chain, ChainTrace& trace, const Chain& steps) {
    chain.reserve(steps.size());
    return std::ranges::all_of(
        steps, [&](const Step& step) { return add_step(chain, trace, step, capabilities); });
  };
  if (!evaluated || !add_all(evaluated->test_case.ops, evaluated->view, ops) ||
      !add_all(evaluated->test_case.source, evaluated->source, source) ||
      !select_query(*evaluated, capabilities)) {
    evaluated.reset();
  }
  return evaluated;
}

Dims pad_to_supported_rank(Dims extents, const Capabilities& capabilities) {
  while (extents.size() < max_rank && !capabilities.supports_rank(extents.size()))
    extents.push_back(1);
  return extents;
}

}  // namespace stridewise::oracle
