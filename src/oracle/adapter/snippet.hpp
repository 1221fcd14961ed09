#pragma once

#include <optional>
#include <string>

#include "stridewise/oracle/binding.hpp"

namespace stridewise::oracle {

/// Reproducer code for `test_case`; `std::nullopt` if `snippets` lacks a template that it needs.
std::optional<std::string> write_snippet(const Case& test_case, const Snippets& snippets);

}  // namespace stridewise::oracle
