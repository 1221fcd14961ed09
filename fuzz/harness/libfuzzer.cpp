// The entry point of a fuzzing engine, for the one target that is linked with it.

#include <cstddef>
#include <cstdlib>

#include "fuzz/harness/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stridewise::fuzz;
  static const Target& target = *Target::all().begin()->second;
  static const bool is_verbose = std::getenv("STRIDEWISE_SHOW") != nullptr;
  static InputCounts counts;
  static const int printed_at_exit = std::atexit([] { print(target, counts); });
  (void)printed_at_exit;

  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const Target::Outcome outcome = is_verbose ? target.run_verbose(input) : target.run(input);
  counts.add(outcome);
  if (outcome.failed_claim) {
    print(target, target.shrink(std::string(input), *outcome.failed_claim));
    std::abort();
  }
  return 0;
}
