#include "stridewise/error.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <print>
#include <utility>

#include "stridewise/result.hpp"

namespace stridewise {
namespace {

class BadResultAccess : public std::bad_expected_access<Error> {
 public:
  explicit BadResultAccess(const Error& error)
      : bad_expected_access(error), text_(to_string(error)) {}

  const char* what() const noexcept override { return text_.c_str(); }

 private:
  std::string text_;
};

}  // namespace

std::string_view to_string(ErrorCode code) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"bad_rank", "bad_axis", "bad_argument", "shape_mismatch", "overflow", "out_of_bounds",
       "needs_copy", "self_overlap", "out_of_memory"});
  const auto index = static_cast<std::size_t>(code);
  return index < names.size() ? names[index] : "unknown";
}

std::string to_string(const Error& error) {
  return std::format("{}: {}", error.code, error.message);
}

void detail::throw_bad_access(const Error& error) { throw BadResultAccess(error); }

void detail::abort_on_bad_access(const Error& error) {
  std::println(stderr, "stridewise: value() was called on an error: {}", error);
  std::abort();
}

}  // namespace stridewise
