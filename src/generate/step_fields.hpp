#pragma once

// Visits the arguments of any step, so that most of the oracle knows no operation by name.

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "stridewise/oracle/step.hpp"

namespace stridewise::oracle {

inline constexpr std::int64_t int32_max = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int64_t int32_min = std::numeric_limits<std::int32_t>::min();
inline constexpr std::int64_t int64_max = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t int64_min = std::numeric_limits<std::int64_t>::min();

inline std::uint64_t magnitude(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value < 0 ? 0 - bits : bits;
}

/// The product of the extents above 0, or int64_max if it is larger.
inline std::int64_t volume(const Dims& extents) {
  std::int64_t product = 1;
  for (const std::int64_t extent : extents) {
    if (extent > 0 && __builtin_mul_overflow(product, extent, &product)) return int64_max;
  }
  return product;
}

using op::Field;
using op::Role;

template <class Op>
inline constexpr std::size_t kind_of = []<std::size_t... Kinds>(std::index_sequence<Kinds...>) {
  return ((std::is_same_v<Op, std::variant_alternative_t<Kinds, Step>> ? Kinds : 0) + ...);
}(std::make_index_sequence<step_kind_count>());

/// Whether `Value`, as a generic lambda receives it, is a `T`.
template <class Value, class T>
inline constexpr bool field_is = std::is_same_v<std::remove_cvref_t<Value>, T>;

/// Calls `visit(field, value)` for each field of a step.
void for_each_field(auto& step, auto&& visit) {
  std::visit([&](auto& op) { op.visit_fields(op, visit); }, step);
}

/// Calls `visit(role, integer)` for each integer in a step.
void for_each_integer(auto& step, auto&& visit) {
  for_each_field(step, [&](Field field, auto& value) {
    if constexpr (field_is<decltype(value), std::int64_t>) {
      visit(field.role, value);
    } else if constexpr (field_is<decltype(value), Dims>) {
      for (auto& entry : value) visit(field.role, entry);
    } else if constexpr (field_is<decltype(value), IndexItems>) {
      for (auto& item : value) {
        if (auto* index = std::get_if<std::int64_t>(&item)) visit(Role::index, *index);
        if (auto* range = std::get_if<Range>(&item)) {
          if (range->start) visit(Role::index, *range->start);
          if (range->stop) visit(Role::index, *range->stop);
          if (range->step) visit(Role::step, *range->step);
        }
      }
    } else if (value) {
      visit(field.role, *value);
    }
  });
}

/// Calls `visit(role, list)` for each list of integers in a step.
void for_each_list(auto& step, auto&& visit) {
  for_each_field(step, [&](Field field, auto& value) {
    if constexpr (field_is<decltype(value), Dims>) visit(field.role, value);
  });
}

inline bool is_extent(Role role) { return role == Role::shape || role == Role::window_size; }

}  // namespace stridewise::oracle
