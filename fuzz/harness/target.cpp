#include "fuzz/harness/target.hpp"

#include <print>
#include <utility>

#include "stridewise/oracle/known.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::fuzz {
namespace {

/// Calls `accept` on each candidate with a byte range removed or a byte lowered. `accept` may
/// change `input`.
void try_shrink_candidates(const std::string& input, const auto& accept) {
  for (std::size_t length = input.size(); length > 0;
       length = length > 8 ? length / 2 : length - 1) {
    for (std::size_t position = 0; position + length <= input.size();) {
      if (!accept(std::string(input).erase(position, length))) position += length > 8 ? length : 1;
    }
  }
  for (std::size_t position = 0; position < input.size(); ++position) {
    // A choice is a byte modulo a small count, so the small values cover all choices.
    const auto byte_value = static_cast<unsigned char>(input[position]);
    for (char lower = 0; lower < 20 && lower < byte_value; ++lower) {
      if (accept(std::string(input).replace(position, 1, 1, lower))) break;
    }
  }
}

}  // namespace

Target::Target(std::string_view name, bool (*check)(ChoiceSource&)) : name_(name), check_(check) {
  all()[name] = this;
}

std::map<std::string_view, const Target*>& Target::all() {
  static std::map<std::string_view, const Target*> targets;
  return targets;
}

std::string Target::generate_seed(std::uint64_t number) {
  oracle::SeededChoiceSource choices(1, number);
  std::string bytes(256, '\0');
  for (char& byte : bytes) byte = static_cast<char>(choices.next_uint(255));
  return bytes;
}

Target::Outcome Target::run(std::string_view input) const {
  oracle::ByteChoiceSource choices(
      {reinterpret_cast<const std::uint8_t*>(input.data()), input.size()});
  try {
    return {.accepted = check_(choices)};
  } catch (const std::exception& failure) {
    return {.failed_claim = failure.what()};
  }
}

Target::Outcome Target::run_verbose(std::string_view input) const {
  const properties::FailureLog failure_log(/*echo=*/true);
  return run(input);
}

Failure Target::shrink(std::string input, const std::string& claim) const {
  // Bounded, so that a slow target reports its mismatch before libFuzzer reports a timeout.
  int attempts_left = 5000;
  for (std::string before; before != input;) {
    before = input;
    try_shrink_candidates(input, [&](std::string candidate) {
      if (attempts_left-- <= 0 || run(candidate).failed_claim != claim) return false;
      input = std::move(candidate);
      return true;
    });
  }
  const properties::FailureLog failure_log;
  run(input);
  return {claim, failure_log.text, failure_log.last_case};
}

void print(const Target& target, const InputCounts& counts) {
  std::println(stderr, "{}: {} inputs, {} past the argument checks", target.name(),
               counts.input_count, counts.accepted_count);
}

void print(const Target& target, const Failure& failure) {
  std::print(stderr, "MISMATCH in {}: it does not hold that {}\n{}", target.name(), failure.claim,
             failure.log);
  // A campaign groups failures by this line's signature, and `eval` and `check` read its case.
  std::println(stderr, "{}",
               to_json(oracle::KnownFailure{"not: " + failure.claim,
                                            failure.test_case ? to_json(*failure.test_case) : ""}));
}

}  // namespace stridewise::fuzz
