#pragma once

#include "oracle/views/queries/storage.hpp"

namespace stridewise::oracle {

template <>
struct QuerySemantics<queries::Write> {
  static constexpr int weight = 1;

  static InputResult<void> evaluate(EvaluatedCase& evaluated, std::int64_t max_count) {
    return evaluate_destination(evaluated, max_count);
  }

  static void set_expected(const EvaluatedCase& evaluated, Reply& reply) {
    reply.storage =
        compute_storage(evaluated, [&](std::size_t /*i*/) { return evaluated.test_case.modulus; });
  }

  static Verdict compare(const Reply& expected, Reply& actual) {
    return compare_required(expected, actual, &Reply::storage, "storage", Verdict::wrong_write);
  }
};

}  // namespace stridewise::oracle
