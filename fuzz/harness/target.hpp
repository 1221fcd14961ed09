#pragma once

// A fuzz target is a check (properties/harness/check.hpp) and one global Target that names it. It
// returns whether its input got past the argument checks, and throws if something is wrong.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "properties/harness/check.hpp"

namespace stridewise::fuzz {

using properties::ChoiceSource;
using properties::log_case;
using properties::log_value;
using properties::require;

struct Failure {
  std::string claim;
  std::string log;
  std::optional<oracle::Case> test_case;
};

class Target {
 public:
  /// The input is a list of choices for the generator.
  Target(std::string_view name, bool (*check)(ChoiceSource&));

  /// Those linked into this program, by name.
  static std::map<std::string_view, const Target*>& all();

  std::string_view name() const { return name_; }

  /// An entry of the seed corpus. The same number always gives the same one.
  static std::string generate_seed(std::uint64_t number);

  struct Outcome {
    bool accepted = false;
    std::optional<std::string> failed_claim = std::nullopt;
  };
  Outcome run(std::string_view input) const;
  /// The same, but prints what the input decodes into as it goes, so that a crash cannot lose it.
  Outcome run_verbose(std::string_view input) const;

  /// The simplest input found from this one that fails the same claim.
  Failure shrink(std::string input, const std::string& claim) const;

 private:
  std::string_view name_;
  bool (*check_)(ChoiceSource&);
};

struct InputCounts {
  std::uint64_t input_count = 0;
  std::uint64_t accepted_count = 0;

  void add(const Target::Outcome& outcome) {
    ++input_count;
    accepted_count += outcome.accepted ? 1 : 0;
  }
};

// Both print on standard error.
void print(const Target& target, const InputCounts& counts);
void print(const Target& target, const Failure& failure);

}  // namespace stridewise::fuzz
