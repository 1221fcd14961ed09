// The reader of cases, and both engines of `stridewise eval` on the input that it accepts.

#include "fuzz/harness/text.hpp"
#include "generate/step_fields.hpp"
#include "stridewise/oracle/evaluate.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::fuzz {
namespace {

using namespace oracle;

bool check_case_reader(ChoiceSource& choices) {
  const auto test_case = check_reader(choices, to_json(generate_case(choices)), parse_case,
                                      [](const Case& read) { return to_json(read); });
  if (!test_case) return false;
  // The other queries may list millions of elements, and the fast engine allocates a base of
  // gigabytes.
  if (!is<queries::Describe>(test_case->query) || volume(test_case->shape) > 4096) return true;
  log_case([&] { return *test_case; });
  const auto exact = catch_input_error([&] { return evaluate(*test_case, Engine::reference); });
  const auto fast = catch_input_error([&] { return evaluate(*test_case, Engine::fast); });
  require(exact.has_value() == fast.has_value(), "both engines accept the same cases");
  if (!exact) return true;
  require(exact->status == fast->status && exact->at == fast->at && exact->reason == fast->reason,
          "both engines report the same error");
  return true;
}

const Target target("case_reader", check_case_reader);

}  // namespace
}  // namespace stridewise::fuzz
