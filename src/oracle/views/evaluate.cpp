#include "stridewise/oracle/evaluate.hpp"

#include <algorithm>
#include <utility>

#include "oracle/views/cases/case_generator.hpp"
#include "stridewise/oracle/check.hpp"

namespace stridewise::oracle {
namespace {

bool exceeds_int32(const EvaluatedCase& evaluated) {
  const auto is_past_limit = [](const ViewState& state) {
    return state.features.has(Feature::past_limit);
  };
  return std::ranges::any_of(evaluated.view.states(), is_past_limit) ||
         std::ranges::any_of(evaluated.source.states(), is_past_limit);
}

}  // namespace

Reply evaluate(const Case& test_case, Engine engine) {
  const auto require = [](const auto& result) {
    if (!result) throw InputError(result.error());
  };
  auto evaluated = evaluate_chains(test_case, Capabilities::full());
  require(evaluated);
  const std::int64_t max_item_count = max_base_bytes / test_case.itemsize;
  if (accesses_data(test_case.query))
    require(check_element_count("the base", evaluated->view.states()[0].layout.element_count(),
                                max_item_count));

  // The solver lists nothing, so it takes views of any size.
  const auto is_plain = [](const ChainTrace& trace) {
    return !trace.last().copied && !trace.last().resized;
  };
  const bool uses_solver = engine == Engine::fast && is<queries::Overlap>(test_case.query) &&
                           is_plain(evaluated->view) && is_plain(evaluated->source);
  if (!uses_solver)
    require(evaluate_query(*evaluated, std::min(max_listed_elements, max_item_count)));
  return engine == Engine::reference ? make_expected_reply(*evaluated)
                                     : make_optimized_subject()->run_case(test_case);
}

std::generator<TestVector> generate_vectors(Dialect dialect, std::int64_t count,
                                            std::uint64_t seed) {
  const Capabilities capabilities = Capabilities::of(dialect);
  for (CaseGenerator generator(capabilities, seed); generator.position() < count;) {
    const EvaluatedCase evaluated = generator.next();
    TestVector vector = {evaluated.test_case, make_expected_reply(evaluated),
                         evaluated.is_valid() && exceeds_int32(evaluated)};
    co_yield std::move(vector);
  }
}

}  // namespace stridewise::oracle
