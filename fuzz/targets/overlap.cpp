// Overlap: against the reference where that can list the layouts, and by its laws where it cannot.

#include "fuzz/harness/target.hpp"
#include "properties/overlap/checks.hpp"

namespace stridewise::fuzz {
namespace {

namespace laws = properties::overlap;

bool check(ChoiceSource& choices) {
  if (choices.next_bool(2)) return laws::check_against_reference(choices);
  const auto law = choices.pick(
      {laws::check_known_overlaps, laws::check_answer_invariance, laws::check_methods_agree});
  // The small budget keeps the fuzzer from settling on slow inputs.
  law(choices, {choices.pick({4U, 4U, 8U, 63U}), choices.pick({8, 16, 28, 50})}, {4000});
  return true;
}

const Target target("overlap", check);

}  // namespace
}  // namespace stridewise::fuzz
