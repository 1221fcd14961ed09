#pragma once

#include "oracle/views/queries/semantics.hpp"
#include "stridewise/reference/overlap.hpp"

namespace stridewise::oracle {

template <>
struct QuerySemantics<queries::Overlap> {
  static constexpr int weight = 1;

  static InputResult<void> evaluate(EvaluatedCase& evaluated, std::int64_t max_count) {
    const auto found = reference::find_overlap(evaluated.view.layout(), 1,
                                               evaluated.source.layout(), 1, {max_count});
    evaluated.has_overlap = found.value().answer == Answer::yes;
    return {};
  }

  static void set_expected(const EvaluatedCase& evaluated, Reply& reply) {
    reply.overlap = evaluated.has_overlap;
  }

  static Verdict compare(const Reply& expected, Reply& actual) {
    return compare_required(expected, actual, &Reply::overlap, "overlap", Verdict::wrong_overlap);
  }
};

}  // namespace stridewise::oracle
