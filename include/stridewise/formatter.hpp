#pragma once

#include <format>
#include <string_view>

namespace stridewise {

/// The base of each `std::formatter`: it writes `to_string(value)`, and takes a string's format
/// specification, such as `{:>20}`.
struct ToStringFormatter : std::formatter<std::string_view> {
  auto format(const auto& value, auto& context) const {
    return std::formatter<std::string_view>::format(to_string(value), context);
  }
};

}  // namespace stridewise
