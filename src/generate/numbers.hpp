#pragma once

// Generators of the integers, shapes and strides in cases.

#include <cstddef>
#include <cstdint>

#include "stridewise/oracle/generate.hpp"

namespace stridewise::oracle {

/// The maximum element count of a shape of Scale::small.
inline constexpr std::int64_t max_small_element_count = 512;

/// The sum modulo 2^64.
std::int64_t wrapping_sum(std::int64_t a, std::int64_t b);

/// A number that turns into `value` when it is narrowed, or multiplied by a small power of two.
std::int64_t generate_wrapping_alias(ChoiceSource& choices, std::int64_t value);

std::size_t generate_rank(ChoiceSource& choices, Scale scale);

/// One extent, at most `limit`, which is at least 1.
std::int64_t generate_extent(ChoiceSource& choices, std::int64_t limit, Scale scale);

/// The maximum element count of a shape of `scale`.
std::int64_t get_max_element_count(Scale scale);

Dims generate_extents(ChoiceSource& choices, std::size_t rank, Scale scale);

Dims identity_permutation(std::size_t rank);
Dims generate_permutation(ChoiceSource& choices, std::size_t rank);

/// Up to `max_count` extents whose product is `count`, which is positive.
Dims generate_factors(ChoiceSource& choices, std::int64_t count, std::size_t max_count);

/// Extents whose product is not `count`, but wraps onto it modulo 2^64 or 2^32.
Dims generate_wrapping_factors(ChoiceSource& choices, std::int64_t count);

/// Strides and an offset that keep `extents`, which are valid, within `storage` elements.
op::AsStrided generate_placement(ChoiceSource& choices, const Dims& extents, std::int64_t storage);

}  // namespace stridewise::oracle
