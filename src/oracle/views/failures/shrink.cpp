#include "oracle/views/failures/shrink.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "generate/step_fields.hpp"
#include "oracle/views/failures/candidates.hpp"
#include "oracle/views/op_info.hpp"
#include "oracle/views/validate.hpp"

namespace stridewise::oracle {
namespace {

/// Strictly decreases with every accepted candidate, so shrinking terminates.
auto compute_cost(const Case& test_case, FeatureSet features, const Capabilities& capabilities) {
  std::size_t entries = test_case.index ? 1 : 0;
  __uint128_t size = 0;
  const auto count = [&](Role /*role*/, std::int64_t value) {
    ++entries;
    size += __uint128_t{magnitude(value)} * 2 + (value < 0 ? 1 : 0);
  };
  for (const std::int64_t extent : test_case.shape) count(Role::shape, extent);
  for (const std::int64_t position : test_case.index.value_or(Dims())) size += magnitude(position);
  for (const Chain* chain : {&test_case.ops, &test_case.source}) {
    for (const Step& step : *chain) {
      for_each_integer(step, count);
      if (const auto* indexing = std::get_if<op::Index>(&step)) entries += indexing->items.size();
    }
  }
  return std::tuple(features.has(Feature::huge), features.count(),
                    test_case.ops.size() + test_case.source.size(), entries, size,
                    std::ranges::find(capabilities.itemsizes, test_case.itemsize) -
                        capabilities.itemsizes.begin());
}

/// A case that gains a feature may fail for another reason, which is a different bug.
bool is_simpler(const EvaluatedCase& evaluated, FeatureSet features,
                const LocalizedFailure& current, const Capabilities& capabilities) {
  const FeatureSet before = current.get_features();
  const bool leaves_huge = before.has(Feature::huge) && !features.has(Feature::huge);
  return (before.includes(features) || leaves_huge) &&
         compute_cost(evaluated.test_case, features, capabilities) <
             compute_cost(current.evaluated().test_case, before, capabilities);
}

/// Moves the index of a changed case back into its view.
InputResult<EvaluatedCase> revalidate_case(Case test_case, const Capabilities& capabilities) {
  if (test_case.index) {
    const auto evaluated = evaluate_chains(test_case, capabilities);
    if (!evaluated) return std::unexpected(evaluated.error());
    const Dims& extents = evaluated->view.layout().extents();
    test_case.index->resize(extents.size(), int64_max);
    for (std::size_t i = 0; i < extents.size(); ++i) {
      (*test_case.index)[i] = std::min((*test_case.index)[i], extents[i] - 1);
    }
  }
  return validate_case(std::move(test_case), capabilities);
}

bool are_equivalent(const Reply& a, const Reply& b) {
  if (a.status != b.status || !a.view || !b.view) return a.status == b.status;
  return a.view->shape == b.view->shape && !differs(a.view->offset, b.view->offset) &&
         !differs(a.address, b.address) && !differs(a.values, b.values);
}

bool fails_at_one_itemsize(CaseRunner& runner, const LocalizedFailure& failure, Seconds timeout) {
  bool passed = false;
  for (const std::int64_t size : runner.capabilities().itemsizes) {
    if (size == failure.evaluated().test_case.itemsize) continue;
    const auto other = runner.run_case(with_itemsize(failure.evaluated().test_case, size), timeout);
    if (other && is_failure(other->get_outcome())) return false;
    passed |= other && other->verdict == Verdict::passed;
  }
  return passed;
}

/// Whether the subject reports a contiguous layout as non-contiguous, as opposed to the reverse.
bool denies_contiguity(const CaseResult& result) {
  const reference::Layout& layout = result.evaluated.view.layout();
  const Description& view = *result.reply.view;
  return (view.c_contiguous == false && layout.is_c_contiguous()) ||
         (view.f_contiguous == false && layout.is_f_contiguous());
}

}  // namespace

std::optional<EvaluatedCase> validate_candidate(Case candidate, const LocalizedFailure& failure,
                                                const Capabilities& capabilities) {
  auto evaluated = revalidate_case(std::move(candidate), capabilities);
  if (!evaluated || evaluated->is_valid() != failure.evaluated().is_valid() ||
      !is_simpler(*evaluated, failure.get_features_in(*evaluated), failure, capabilities)) {
    return std::nullopt;
  }
  return std::move(*evaluated);
}

bool is_reduction(const LocalizedFailure& smaller, const LocalizedFailure& failure,
                  const Capabilities& capabilities) {
  return smaller.site() == failure.site() &&
         smaller.result.verdict.property_site == failure.result.verdict.property_site &&
         smaller.result.get_outcome() == failure.result.get_outcome() && !smaller.is_limit() &&
         is_simpler(smaller.evaluated(), smaller.get_features(), failure, capabilities);
}

bool try_equivalent_op(CaseRunner& runner, LocalizedFailure& failure, Seconds timeout) {
  const EvaluatedCase& evaluated = failure.evaluated();
  const Chain& ops = evaluated.test_case.ops;
  if (ops.empty() || failure.site() != get_step_name(ops.back().index())) return false;
  for (const Step& equivalent :
       get_equivalent_steps(ops.back(), evaluated.view.states()[ops.size() - 1].layout)) {
    if (equivalent.index() > ops.back().index()) continue;
    Case other = evaluated.test_case;
    other.ops.back() = equivalent;
    auto result = runner.run_case(std::move(other), timeout);
    if (!result || !is_failure(result->get_outcome()) ||
        !are_equivalent(result->reply, failure.result.reply))
      continue;
    LocalizedFailure found = localize_failure(runner, std::move(*result), timeout);
    if (found.site() != get_step_name(equivalent.index()) || found.is_limit()) continue;
    failure = std::move(found);
    return true;
  }
  return false;
}

Signature compute_signature(CaseRunner& runner, const LocalizedFailure& failure, Seconds timeout) {
  Signature signature = {std::string(failure.site()), failure.result.get_outcome(),
                         get_conditions(failure.get_features())};
  if (signature.site == op::Flip::name) {
    signature.conditions = signature.conditions - FeatureSet{Feature::negative_strides};
  }
  if (failure.result.verdict == Verdict::wrong_flag) {
    signature.conditions.add(denies_contiguity(failure.result) ? Feature::contiguous
                                                               : Feature::scattered);
  }
  signature.conditions.add(Feature::result_layout,
                           failure.result.verdict == Verdict::wrong_result_layout);
  if (!signature.conditions.has(Feature::huge) && fails_at_one_itemsize(runner, failure, timeout)) {
    signature.itemsize = failure.evaluated().test_case.itemsize;
  }
  // A copy routine depends on the element count and item size, but no view operation does.
  const bool depends_on_data_size = signature.itemsize != 0 ||
                                    signature.conditions.has(Feature::large) ||
                                    signature.conditions.has(Feature::high_rank);
  if (failure.site_kind == FailureSite::step_or_query &&
      is<queries::Read>(failure.evaluated().test_case.query) && depends_on_data_size) {
    signature.site = queries::Read::name;
    signature.conditions = get_conditions(failure.evaluated().features);
  }
  return signature;
}

}  // namespace stridewise::oracle
