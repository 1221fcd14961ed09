#pragma once

// Helpers for the model's equations.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>

#include "properties/model/layout.hpp"

namespace stridewise::model {

using enum ErrorCode;

inline constexpr Int128 int64_max = std::numeric_limits<std::int64_t>::max();

/// The model has codes but no messages.
inline Error make_error(ErrorCode code) { return {code, {}}; }

/// An index in [0, count), where a negative number counts from the end.
inline std::optional<std::int64_t> normalize_index(std::int64_t number, std::size_t count) {
  const Int128 normalized = number < 0 ? number + Int128{count} : number;
  if (normalized < 0 || normalized >= Int128{count}) return std::nullopt;
  return static_cast<std::int64_t>(normalized);
}

/// 0, 1, 2...
inline Dims make_iota(std::size_t count) {
  Dims numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

inline Dims with_replaced(Dims values, std::size_t position, std::int64_t value) {
  values[position] = value;
  return values;
}

inline Dims with_inserted(Dims values, std::size_t position, std::int64_t value) {
  values.insert_at(position, value);
  return values;
}

inline Dims with_removed(Dims values, std::size_t position) {
  values.erase_at(position);
  return values;
}

/// `list[positions[0]], list[positions[1]]...`
inline Dims gather(const Dims& values, const Dims& positions) {
  Dims gathered;
  for (const std::int64_t position : positions) gathered.push_back(values[position]);
  return gathered;
}

inline bool has_negative(const Dims& values) {
  return std::ranges::any_of(values, [](std::int64_t value) { return value < 0; });
}

/// The product of numbers that are not negative, or 2^63 if it is larger.
inline Int128 compute_product(const Dims& values) {
  Int128 result = 1;
  for (const std::int64_t value : values) result = std::min(result * value, int64_max + 1);
  return result;
}

/// The position of `index` in the row-major order of `shape`.
inline std::int64_t ravel_index(const Dims& index, const Dims& shape) {
  std::int64_t position = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    position = position * shape[axis] + index[axis];
  }
  return position;
}

/// Advances `index` to the next one in row-major order.
inline void increment_index(Dims& index, const Dims& shape) {
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (++index[axis] < shape[axis]) return;
    index[axis] = 0;
  }
}

/// The first two rules of the invariant.
Result<void> check_shape(const Dims& shape);

/// The third rule.
Result<Layout> check_addresses(Layout layout);

/// Throws TooLarge unless the model can count along every axis of a valid shape.
void require_small(const Dims& shape);

/// The axes of a permutation of `rank` axes, none of them negative.
Result<Dims> normalize_permutation(const Dims& axes, std::size_t rank);

/// The list of `get_address(index)` over a valid shape.
template <class GetAddress>
Layout list_addresses(const Dims& shape, GetAddress get_address) {
  require_small(shape);
  Layout layout{shape, std::vector<Int128>(static_cast<std::size_t>(compute_product(shape)))};
  Dims index(shape.size());
  for (Int128& address : layout.addresses) {
    address = get_address(index);
    increment_index(index, shape);
  }
  return layout;
}

/// The layout with `get_address(index)` at each index, if it keeps the invariant.
template <class GetAddress>
Result<Layout> define_layout(const Dims& shape, GetAddress get_address) {
  if (const auto valid = check_shape(shape); !valid) return valid.error();
  return check_addresses(list_addresses(shape, get_address));
}

}  // namespace stridewise::model
