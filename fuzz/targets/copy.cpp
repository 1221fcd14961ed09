// Copies: every SIMD target against the reference, on error codes and on every byte of memory.

#include "fuzz/harness/target.hpp"
#include "properties/copy/generate_any_case.hpp"

namespace stridewise::fuzz {
namespace {

bool check(ChoiceSource& choices) {
  return properties::check_copy(choices.next_bool(2) ? properties::generate_kernel_case(choices)
                                                     : properties::generate_any_case(choices));
}

const Target target("copy", check);

}  // namespace
}  // namespace stridewise::fuzz
