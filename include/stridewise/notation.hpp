#pragma once

// The one notation of docs, errors and reports: (2,3):(3,1)+0.permute(1,0)[::-2, 1:]

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "stridewise/export.hpp"
#include "stridewise/operations.hpp"

namespace stridewise {

/// "(2,3)"
STRIDEWISE_API std::string to_string(const Dims& dims);

/// "[::-2, None, ..., 1]"
STRIDEWISE_API std::string to_string(const IndexItems& items);

namespace notation {

/// "(2,3):(3,1)+0"
STRIDEWISE_API std::string layout(const Dims& extents, const Dims& strides, std::int64_t offset);

/// ".name(a,b)". A list that is the only argument needs no parentheses of its own.
STRIDEWISE_API std::string call(std::string_view name, const std::vector<std::string>& arguments);

STRIDEWISE_API std::string argument(const std::optional<std::int64_t>& value);
inline std::string argument(const Dims& dims) { return to_string(dims); }

}  // namespace notation

namespace op {

/// ".permute(1,0)", or "[1:, 0]" for indexing.
template <class Op>
  requires requires { Op::name; }
std::string to_string(const Op& op) {
  if constexpr (std::is_same_v<Op, Index>) {
    return stridewise::to_string(op.items);
  } else {
    std::vector<std::string> arguments;
    Op::visit_fields(op, [&](Field /*field*/, const auto& value) {
      arguments.push_back(notation::argument(value));
    });
    return notation::call(Op::name, arguments);
  }
}

template <class... Extra>
std::string to_string(const AnyOf<Extra...>& any) {
  return std::visit([](const auto& op) { return to_string(op); }, any);
}

}  // namespace op

using op::to_string;

}  // namespace stridewise
