#pragma once

#include "oracle/views/queries/semantics.hpp"

namespace stridewise::oracle {

template <>
struct QuerySemantics<queries::Read> {
  static constexpr int weight = 4;

  static InputResult<void> evaluate(EvaluatedCase& evaluated, std::int64_t /*max_count*/) {
    evaluated.offsets = evaluated.view.get_base_offsets();
    return {};
  }

  static void set_expected(const EvaluatedCase& evaluated, Reply& reply) {
    reply.values = evaluated.offsets;
    for (std::int64_t& value : *reply.values)
      value = get_base_value(value, evaluated.test_case.modulus);
  }

  static Verdict compare(const Reply& expected, Reply& actual) {
    const Verdict verdict =
        compare_required(expected, actual, &Reply::values, "values", Verdict::wrong_values);
    if (verdict != Verdict::passed) return verdict;
    // An adapter may read by flattening.
    const bool has_wrong_shape = actual.read_shape && actual.read_shape != expected.view->shape &&
                                 actual.read_shape != Dims{std::ssize(*expected.values)};
    return has_wrong_shape || actual.read_contiguous == false ? Verdict::wrong_result_layout
                                                              : Verdict::passed;
  }
};

}  // namespace stridewise::oracle
