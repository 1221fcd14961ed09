#pragma once

// The assertions and logging of laws and fuzz targets. A check generates its inputs, logs them with
// `log_value`, and asserts with `require`. Nothing is formatted until a check has failed and been
// shrunk: it then runs once more with a FailureLog active.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "stridewise/notation.hpp"
#include "stridewise/oracle/case.hpp"
#include "stridewise/oracle/choices.hpp"

namespace stridewise::properties {

using oracle::ChoiceSource;

/// `what()` is the claim that failed. Failures with the same claim are deduplicated.
struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `claim` identifies the failure, so it should contain no input values: use `log_value` for those.
inline void require(bool condition, std::string_view claim) {
  if (!condition) throw Mismatch(std::string(claim));
}

/// Collects what checks on this thread log during its lifetime.
class FailureLog {
 public:
  /// With `echo`, each line also goes to standard error at once, so that a crash cannot lose it.
  explicit FailureLog(bool echo = false);
  FailureLog(const FailureLog&) = delete;
  FailureLog& operator=(const FailureLog&) = delete;
  ~FailureLog();

  static FailureLog* get_current();
  void append(std::string_view name, std::string_view value);
  void append(oracle::Case test_case);

  std::string text;
  std::optional<oracle::Case> last_case;

 private:
  bool echo_;
};

/// Formats a number, a string, anything with a `to_string`, a Result of one, or a function that
/// returns one.
template <class T>
std::string format_value(const T& value) {
  if constexpr (std::is_invocable_v<T>) {
    return format_value(value());
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::string(value);
  } else if constexpr (requires { value.error(); }) {
    if (!value) return to_string(value.error());
    if constexpr (std::is_void_v<typename T::value_type>) {
      return "ok";
    } else {
      return format_value(*value);
    }
  } else {
    return std::string(to_string(value));
  }
}

template <class T>
void log_value(std::string_view name, const T& value) {
  if (FailureLog* failure_log = FailureLog::get_current())
    failure_log->append(name, format_value(value));
}

/// Logs the input as the oracle::Case that `make` returns. A fuzz target saves the last one.
void log_case(const auto& make) {
  if (FailureLog* failure_log = FailureLog::get_current()) failure_log->append(make());
}

/// Logs two layouts as views of one base, the second offset by `shift` elements. Logs nothing if a
/// case cannot have `item_size`, or if the size of the base overflows int64.
void log_two_views(oracle::Query query, const auto& first, const auto& second,
                   std::int64_t item_size, std::int64_t shift = 0) {
  if (item_size < 1 || item_size > oracle::max_itemsize) return;
  if (second.required_size() > std::numeric_limits<std::int64_t>::max() - shift) return;
  log_case([&] {
    const std::int64_t offset = second.offset() + (second.is_empty() ? 0 : shift);
    return oracle::Case{.itemsize = item_size,
                        .shape = {std::max(first.required_size(), second.required_size() + shift)},
                        .ops = {as_strided(first.extents(), first.strides(), first.offset())},
                        .query = query,
                        .source = {as_strided(second.extents(), second.strides(), offset)}};
  });
}

}  // namespace stridewise::properties
