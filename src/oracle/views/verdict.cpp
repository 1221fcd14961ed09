#include "oracle/views/verdict.hpp"

#include "oracle/views/queries/all.hpp"

namespace stridewise::oracle {
namespace {

bool strides_differ(const Description& expected, const Description& actual) {
  if (!expected.strides || !actual.strides) return false;
  if (actual.strides->size() != expected.shape.size()) return true;
  for (std::size_t i = 0; i < expected.shape.size(); ++i) {
    if (expected.shape[i] != 1 && (*expected.strides)[i] != (*actual.strides)[i]) return true;
  }
  return false;
}

Verdict compare(Query query, const Reply& expected, Reply& reply) {
  if (!reply.view) return reject_missing_field(reply, "shape");
  const Description& expected_view = *expected.view;
  const Description& actual_view = *reply.view;
  if (expected_view.shape != actual_view.shape) return Verdict::wrong_shape;
  if (strides_differ(expected_view, actual_view) ||
      differs(expected_view.offset, actual_view.offset)) {
    return Verdict::wrong_layout;
  }
  const Verdict verdict =
      visit_semantics(query, [&](auto semantics) { return semantics.compare(expected, reply); });
  if (is_failure(verdict.outcome)) return verdict;
  if (differs(expected_view.c_contiguous, actual_view.c_contiguous) ||
      differs(expected_view.f_contiguous, actual_view.f_contiguous)) {
    return Verdict::wrong_flag;
  }
  if (differs(expected_view.required_size, actual_view.required_size)) return Verdict::wrong_size;
  return verdict;
}

}  // namespace

Verdict compare_reply(const EvaluatedCase& evaluated, Reply& reply) {
  switch (reply.status) {
    case ReplyStatus::ok:
      return evaluated.is_valid()
                 ? compare(evaluated.test_case.query, make_expected_reply(evaluated), reply)
                 : Verdict::accepted_invalid;
    case ReplyStatus::rejected:
      return evaluated.is_valid() ? Verdict::refused_valid : Verdict::passed;
    case ReplyStatus::unsupported: return Verdict::unsupported;
    case ReplyStatus::exception: return Verdict::exception;
    case ReplyStatus::crashed: return Verdict::crash;
    case ReplyStatus::timed_out: return Verdict::timeout;
    case ReplyStatus::error: break;
  }
  return Verdict::adapter_error;
}

}  // namespace stridewise::oracle
