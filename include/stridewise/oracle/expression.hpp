#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "stridewise/export.hpp"
#include "stridewise/oracle/case.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {

/// `(2,3).permute(1,0)[::2]`, or with an explicit layout first, `(2,3):(4,1)+2.flip(0)`. A whole
/// case, as a finding prints it, is parsed as its chains.
struct Expression {
  Dims shape = {};
  std::optional<Dims> strides = std::nullopt;
  std::int64_t offset = 0;
  Chain steps = {};
  std::optional<Chain> source = std::nullopt;  ///< The second chain of a case, on the same base.
};

/// Throws an InputError that gives the column, and quotes the text with a caret under it.
STRIDEWISE_API Expression parse_expression(std::string_view text);

/// The inverse of `to_string(const Case&)`.
STRIDEWISE_API Case parse_case_notation(std::string_view text);

/// The layout after each step, or why it is invalid, and a grid of the addresses if they are few.
STRIDEWISE_API std::string explain(const Expression& expression);

}  // namespace stridewise::oracle
