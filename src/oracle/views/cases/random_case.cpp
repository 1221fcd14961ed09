#include "oracle/views/cases/random_case.hpp"

#include <algorithm>

#include "generate/numbers.hpp"
#include "generate/step_fields.hpp"
#include "oracle/views/cases/adapt.hpp"
#include "oracle/views/cases/operands.hpp"
#include "oracle/views/queries/all.hpp"

namespace stridewise::oracle {
namespace {

constexpr int max_step_attempts = 6;

std::size_t generate_supported_rank(ChoiceSource& choices, Scale scale,
                                    const Capabilities& capabilities) {
  std::size_t rank = generate_rank(choices, scale);
  while (!capabilities.supports_rank(rank)) rank = (rank + 1) % (max_rank + 1);
  return rank;
}

Query generate_query(ChoiceSource& choices, const Capabilities& capabilities) {
  static const std::vector<Query> weighted = [] {
    std::vector<Query> list;
    for (const Query query : all_queries) {
      list.insert(list.end(),
                  visit_semantics(query, [](auto semantics) { return semantics.weight; }), query);
    }
    return list;
  }();
  const Query query = choices.pick(weighted);
  return capabilities.has(query) ? query : queries::Read();
}

/// Mostly small, and occasionally around the size of a tile or a few thousand elements.
Dims generate_operand_extents(ChoiceSource& choices, const Capabilities& capabilities) {
  Dims extents = generate_extents(
      choices, generate_supported_rank(choices, Scale::small, capabilities), Scale::small);
  std::ranges::replace(extents, 0, 1);
  if (extents.empty() || !choices.next_bool(12)) return extents;
  const std::int64_t max_count = choices.next_bool(16) ? 20'000 : 1500;
  for (int i = 0; i < 2; ++i) {
    std::int64_t& extent = extents[choices.next_index(extents.size())];
    const std::int64_t tile = std::int64_t{8} << choices.next_index(5);
    const std::int64_t tiles = choices.next_in_range(1, 3);
    const std::int64_t requested = tile * tiles + choices.next_in_range(-1, 1);
    extent = std::min(requested, max_count / (volume(extents) / extent));
  }
  return extents;
}

std::optional<EvaluatedCase> generate_operand_case(ChoiceSource& choices, Query query,
                                                   std::int64_t itemsize,
                                                   const Capabilities& capabilities) {
  const auto pattern = [&](std::size_t count) {
    return choices.next_bool(2) ? LayoutPattern::mixed
                                : static_cast<LayoutPattern>(choices.next_index(count));
  };
  const OperandSpec operands = {
      query, pattern(writes_data(query) ? writable_pattern_count : readable_pattern_count),
      pattern(readable_pattern_count),
      static_cast<RelativeOffset>(choices.next_index(relative_offset_count))};
  return build_case(choices, operands, generate_operand_extents(choices, capabilities), itemsize,
                    capabilities);
}

/// Adds up to `count` steps. Only the last may be invalid, and only if `may_fail`.
void generate_chain(ChoiceSource& choices, Chain& chain, ChainTrace& trace, std::size_t count,
                    bool may_fail, Scale scale, const Capabilities& capabilities) {
  chain.reserve(count);
  for (std::size_t remaining_count = count; remaining_count > 0 && !capabilities.kinds.empty();
       --remaining_count) {
    for (int attempt = 0; attempt < max_step_attempts; ++attempt) {
      const bool starts_with_as_strided = chain.empty() &&
                                          capabilities.ops[kind_of<op::AsStrided>].is_supported &&
                                          choices.next_bool(5);
      const std::size_t kind =
          starts_with_as_strided ? kind_of<op::AsStrided> : choices.pick(capabilities.kinds);
      const bool allow_invalid = may_fail && remaining_count == 1;
      Step step = generate_step_for(choices, kind, trace, scale, capabilities, allow_invalid);
      if (!try_append_step(chain, trace, std::move(step), capabilities)) continue;
      if (!trace.error() || allow_invalid) break;
      chain.pop_back();
      trace.pop_step();
    }
  }
}

/// A second view of the same shape: the first one flipped or transposed, or one with random
/// strides.
bool generate_copy_source(ChoiceSource& choices, EvaluatedCase& evaluated,
                          const Capabilities& capabilities) {
  const Dims& extents = evaluated.view.layout().extents();
  Chain& chain = evaluated.test_case.source;
  if (!choices.next_bool(2)) {
    const std::int64_t storage = evaluated.source.layout().element_count();
    if (try_append_step(chain, evaluated.source, generate_placement(choices, extents, storage),
                        capabilities)) {
      return !evaluated.source.error();
    }
  }
  chain = evaluated.test_case.ops;
  evaluated.source = evaluated.view;
  if (extents.empty()) return true;
  const std::int64_t axis = choices.next_in_range(0, std::ssize(extents) - 1);
  const std::int64_t equal_axis = std::ranges::find(extents, extents[axis]) - extents.begin();
  return add_step(chain, evaluated.source,
                  equal_axis != axis ? Step(transpose(equal_axis, axis)) : flip(axis),
                  capabilities);
}

}  // namespace

Step generate_step_for(ChoiceSource& choices, std::size_t kind, const ChainTrace& trace,
                       Scale scale, const Capabilities& capabilities, bool allow_invalid) {
  Step step =
      (allow_invalid ? generate_step : generate_valid_step)(choices, kind, trace.layout(), scale);
  if (auto* cast = std::get_if<op::Reinterpret>(&step);
      cast != nullptr && !capabilities.layout_only) {
    *cast = {trace.last().itemsize, choices.pick(capabilities.itemsizes)};
  }
  return step;
}

std::optional<EvaluatedCase> generate_random_case(ChoiceSource& choices,
                                                  const Capabilities& capabilities) {
  const Query query = generate_query(choices, capabilities);
  const std::int64_t itemsize = choices.pick(capabilities.itemsizes);
  if (!is<queries::Describe>(query) && capabilities.has(query) &&
      choices.next_bool(is<queries::Read>(query) ? 8 : 3)) {
    return generate_operand_case(choices, query, itemsize, capabilities);
  }

  // A base with data is small, but broadcasts and strides of 0 make huge views of it.
  const bool only_describes = is<queries::Describe>(query) || capabilities.layout_only;
  const Scale scale = only_describes && choices.next_bool(3) ? Scale::any : Scale::small;
  const Scale base_scale = capabilities.layout_only ? scale : Scale::small;
  Dims shape = generate_extents(choices, generate_supported_rank(choices, base_scale, capabilities),
                                base_scale);
  auto evaluated = validate_base(make_case(itemsize, std::move(shape), query), capabilities);
  if (!evaluated) return evaluated;

  Case& test_case = evaluated->test_case;
  const auto length = [&] {
    return choices.pick<std::size_t>({1, 2, 3, 1, 2, 1, 2, 4, 3, 1, 2, 6});
  };
  const bool may_fail = is<queries::Describe>(query) || is<queries::Read>(query);
  generate_chain(choices, test_case.ops, evaluated->view, length(), may_fail, scale, capabilities);
  if (is<queries::Overlap>(query)) {
    generate_chain(choices, test_case.source, evaluated->source, (length() + 1) / 2, false, scale,
                   capabilities);
  } else if (is<queries::Copy>(query) && !generate_copy_source(choices, *evaluated, capabilities)) {
    test_case.query = queries::Read();
  } else if (only_describes && !evaluated->view.last().size_features.has(Feature::empty)) {
    test_case.index = evaluated->view.layout().extents();
    for (std::int64_t& position : *test_case.index)
      position = choices.next_in_range(0, position - 1);
  }
  if (!select_query(*evaluated, capabilities)) evaluated.reset();
  return evaluated;
}

}  // namespace stridewise::oracle
