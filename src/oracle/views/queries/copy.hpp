#pragma once

#include <format>

#include "oracle/views/queries/storage.hpp"
#include "stridewise/notation.hpp"

namespace stridewise::oracle {

template <>
struct QuerySemantics<queries::Copy> {
  static constexpr int weight = 1;

  static InputResult<void> evaluate(EvaluatedCase& evaluated, std::int64_t max_count) {
    const Dims& from = evaluated.source.layout().extents();
    const Dims& to = evaluated.view.layout().extents();
    if (from != to) {
      evaluated.error = {ErrorCode::shape_mismatch,
                         std::format("cannot copy {} to {}", stridewise::to_string(from),
                                     stridewise::to_string(to))};
      return {};
    }
    evaluated.source_offsets = evaluated.source.get_base_offsets();
    return evaluate_destination(evaluated, max_count);
  }

  static void set_expected(const EvaluatedCase& evaluated, Reply& reply) {
    reply.storage = compute_storage(evaluated, [&](std::size_t i) {
      return get_base_value(evaluated.source_offsets[i], evaluated.test_case.modulus);
    });
  }

  static Verdict compare(const Reply& expected, Reply& actual) {
    return compare_required(expected, actual, &Reply::storage, "storage", Verdict::wrong_write);
  }
};

}  // namespace stridewise::oracle
