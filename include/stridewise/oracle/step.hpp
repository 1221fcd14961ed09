#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "stridewise/operations.hpp"

namespace stridewise::op {

/// View, except that it may copy. Only a tensor can do that, so no Layout applies it.
struct Reshape {
  static constexpr std::string_view name = "reshape";
  Dims shape;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"shape", Role::shape}, self.shape);
  }
};

}  // namespace stridewise::op

namespace stridewise::oracle {

/// A default value of each alternative of a variant.
template <class Variant>
constexpr auto list_alternatives() {
  return []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{Variant(std::in_place_index<Index>)...};
  }(std::make_index_sequence<std::variant_size_v<Variant>>());
}

/// The `name` of each alternative of a variant.
template <class Variant>
inline constexpr auto alternative_names = []<class... Types>(std::variant<Types...>*) {
  return std::array{Types::name...};
}(static_cast<Variant*>(nullptr));

constexpr std::optional<std::size_t> find_name(const auto& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == std::end(names)) return std::nullopt;
  return found - std::begin(names);
}

using Step = op::AnyOf<op::Reshape>;
using Chain = std::vector<Step>;

/// The kind of a step is its index in the variant.
inline constexpr std::size_t step_kind_count = std::variant_size_v<Step>;
inline constexpr auto step_names = alternative_names<Step>;

inline std::string_view get_step_name(std::size_t kind) { return step_names.at(kind); }
inline std::optional<std::size_t> find_step_kind(std::string_view name) {
  return find_name(step_names, name);
}
inline Step make_step(std::size_t kind) {
  static const auto steps = list_alternatives<Step>();
  return steps.at(kind);
}

}  // namespace stridewise::oracle
