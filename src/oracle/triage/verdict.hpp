#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace stridewise::oracle {

/// From `wrong` on, these are the failure classes that signatures name. One bug gives a wrong shape
/// in one case and wrong values in the next, so a class does not tell those apart.
enum class Outcome {
  passed,
  unsupported,
  adapter_error,
  wrong,
  refused,
  accepted,
  exception,
  crash,
  timeout
};

inline constexpr auto outcome_names =
    std::to_array<std::string_view>({"passed", "unsupported", "adapter_error", "wrong", "refused",
                                     "accepted", "exception", "crash", "timeout"});
static_assert(outcome_names.size() == std::to_underlying(Outcome::timeout) + 1);

constexpr bool is_failure(Outcome outcome) { return outcome >= Outcome::wrong; }
constexpr bool is_fatal(Outcome outcome) { return outcome >= Outcome::crash; }

}  // namespace stridewise::oracle
