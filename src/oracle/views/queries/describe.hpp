#pragma once

#include "oracle/views/queries/semantics.hpp"

namespace stridewise::oracle {

template <>
struct QuerySemantics<queries::Describe> {
  static constexpr int weight = 3;

  static InputResult<void> evaluate(EvaluatedCase& evaluated, std::int64_t /*max_count*/) {
    if (!evaluated.test_case.index) return {};
    if (auto address = evaluated.view.layout().address(*evaluated.test_case.index); !address)
      evaluated.error = address.error();
    return {};
  }

  static void set_expected(const EvaluatedCase& evaluated, Reply& reply) {
    if (!evaluated.test_case.index || evaluated.view.last().copied) return;
    reply.address = evaluated.view.layout().address(*evaluated.test_case.index).value();
  }

  static Verdict compare(const Reply& expected, const Reply& actual) {
    return differs(expected.address, actual.address) ? Verdict::wrong_address : Verdict::passed;
  }
};

}  // namespace stridewise::oracle
