#pragma once

#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace stridewise {

/// The formatted `values`, with `separator` between them.
template <std::ranges::input_range Values>
std::string join(const Values& values, std::string_view separator) {
  const auto format_value = [](const auto& value) { return std::format("{}", value); };
  return values | std::views::transform(format_value) | std::views::join_with(separator) |
         std::ranges::to<std::string>();
}

}  // namespace stridewise
