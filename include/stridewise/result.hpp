#pragma once

#include <concepts>
#include <expected>
#include <type_traits>
#include <utility>

#include "stridewise/error.hpp"
#include "stridewise/export.hpp"

namespace stridewise {
namespace detail {

/// Throws a `std::bad_expected_access<Error>` whose `what()` is the error's text.
[[noreturn, gnu::cold]] STRIDEWISE_API void throw_bad_access(const Error& error);

/// Prints the error to standard error, and aborts.
[[noreturn, gnu::cold]] STRIDEWISE_API void abort_on_bad_access(const Error& error);

}  // namespace detail

/// A value or the Error that prevented it.
template <class T>
class [[nodiscard]] Result : public std::expected<T, Error> {
 public:
  using std::expected<T, Error>::expected;

  Result() = default;
  Result(Error error) : std::expected<T, Error>(std::unexpect, std::move(error)) {}
  /// For what `transform` returns.
  Result(std::same_as<std::expected<T, Error>> auto&& other)
      : std::expected<T, Error>(std::forward<decltype(other)>(other)) {}

  /// Unlike `std::expected::value`, this reports the error's message, also without exceptions.
  /// Always inlined, because one program may mix code with and without `-fexceptions`.
  template <class Self>
  [[gnu::always_inline]] decltype(auto) value(this Self&& self) {
    if (!self.has_value()) {
#if __cpp_exceptions
      detail::throw_bad_access(self.error());
#else
      detail::abort_on_bad_access(self.error());
#endif
    }
    if constexpr (!std::is_void_v<T>) return *std::forward<Self>(self);
  }
};

}  // namespace stridewise
