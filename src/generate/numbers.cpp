#include "generate/numbers.hpp"

#include <algorithm>
#include <numeric>

#include "generate/step_fields.hpp"

namespace stridewise::oracle {
namespace {

constexpr std::int64_t power_of_two(int exponent) { return std::int64_t{1} << exponent; }

/// A stride for an axis on which it does not affect any address.
std::int64_t generate_unused_stride(ChoiceSource& choices, std::int64_t packed_stride) {
  switch (choices.next_index(6)) {
    case 0:
    case 1: return packed_stride;
    case 2: return 0;
    case 3: return choices.next_in_range(1, 9);
    case 4: return -choices.next_in_range(1, 9);
    default: return generate_edge_value(choices);
  }
}

}  // namespace

std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

std::int64_t generate_edge_value(ChoiceSource& choices) {
  const std::int64_t edge =
      choices.pick({int32_max, int32_min, int64_max, int64_min, power_of_two(32), -power_of_two(32),
                    power_of_two(62), -power_of_two(62), power_of_two(61)});
  return wrapping_sum(edge, choices.pick<std::int64_t>({0, 0, 0, 1, -1, 2}));
}

std::int64_t generate_wrapping_alias(ChoiceSource& choices, std::int64_t value) {
  return wrapping_sum(value, choices.pick({power_of_two(32), -power_of_two(32), power_of_two(62),
                                           -power_of_two(62), power_of_two(61), power_of_two(30),
                                           int64_min, power_of_two(16), power_of_two(8)}));
}

std::size_t generate_rank(ChoiceSource& choices, Scale scale) {
  if (choices.next_bool(scale == Scale::any ? 40 : 200)) {
    return choices.pick<std::size_t>({9, 10, 12, 16, 17, 32, 33, 63, 64});
  }
  return choices.pick<std::size_t>({1, 2, 3, 2, 1, 2, 3, 2, 3, 1, 2, 3, 4, 4, 4, 0, 5, 6, 7, 8});
}

std::int64_t get_max_element_count(Scale scale) {
  return scale == Scale::any ? int64_max : max_small_element_count;
}

std::int64_t generate_extent(ChoiceSource& choices, std::int64_t limit, Scale scale) {
  if (scale == Scale::any && choices.next_bool(4)) {
    const std::int64_t extent =
        choices.pick<std::int64_t>({65536, 65537, int32_max, int32_max + 1, power_of_two(32),
                                    power_of_two(32) + 1, 3037000500, power_of_two(62), int64_max});
    return choices.next_bool(8) ? choices.next_in_range(1, limit) : std::min(extent, limit);
  }
  if (choices.next_bool(28)) return 0;
  if (choices.next_bool(24)) return std::min(choices.next_in_range(7, 33), limit);
  return std::min(choices.pick<std::int64_t>({2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, 6}), limit);
}

Dims generate_extents(ChoiceSource& choices, std::size_t rank, Scale scale) {
  Dims extents(rank);
  // Most shapes stay far below the limit, since the time of a case grows with its elements.
  std::int64_t limit =
      scale == Scale::small && !choices.next_bool(8) ? 96 : get_max_element_count(scale);
  for (const std::int64_t axis : generate_permutation(choices, rank)) {
    extents[axis] = rank > 4 && scale == Scale::small && !choices.next_bool(8)
                        ? std::min(choices.pick<std::int64_t>({2, 1, 2}), limit)
                        : generate_extent(choices, limit, scale);
    limit /= std::max<std::int64_t>(extents[axis], 1);
  }
  return extents;
}

Dims generate_extents(ChoiceSource& choices, Scale scale) {
  const std::size_t rank = generate_rank(choices, scale);
  return generate_extents(choices, rank, scale);
}

Dims identity_permutation(std::size_t rank) {
  Dims axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Dims generate_permutation(ChoiceSource& choices, std::size_t rank) {
  Dims axes = identity_permutation(rank);
  for (std::size_t i = 0; i + 1 < rank; ++i)
    std::swap(axes[i], axes[i + choices.next_index(rank - i)]);
  return axes;
}

Dims generate_factors(ChoiceSource& choices, std::int64_t count, std::size_t max_count) {
  Dims factors(1 + choices.next_index(max_count), 1);
  for (const std::int64_t prime : {2, 3, 5, 7}) {
    for (; count % prime == 0; count /= prime) factors[choices.next_index(factors.size())] *= prime;
  }
  factors[choices.next_index(factors.size())] *= count;
  return factors;
}

Dims generate_wrapping_factors(ChoiceSource& choices, std::int64_t count) {
  const unsigned bits = choices.next_bool(4) ? 32 : 64;
  if (count == 0) return Dims(2, power_of_two(static_cast<int>(bits / 2)));

  // Of any 2^k, 2 * 2^k, ... one leaves a sum that a given odd number divides.
  const std::int64_t odd = choices.pick<std::int64_t>({3, 5, 7, 11, 13, 641});
  __int128_t product = count;
  do {
    product += __int128_t{1} << bits;
  } while (product % odd != 0);
  Dims factors = {odd};
  __int128_t rest = product / odd;
  for (std::int64_t divisor = 2; rest > int64_max && divisor < 64; ++divisor) {
    if (rest % divisor != 0) continue;
    factors.push_back(divisor);
    rest /= divisor;
  }
  if (rest > int64_max) return {count, power_of_two(32) - 1, power_of_two(32) + 1, int64_max};
  factors.insert_at(choices.next_index(factors.size() + 1), static_cast<std::int64_t>(rest));
  return factors;
}

op::AsStrided generate_placement(ChoiceSource& choices, const Dims& extents, std::int64_t storage) {
  op::AsStrided placement{extents, Dims(extents.size()), 0};
  const bool empty = std::ranges::count(extents, 0) > 0;
  const bool nested = !choices.next_bool(4);
  const bool reverses = choices.next_bool(3);
  const Dims order = choices.next_bool(2) ? generate_permutation(choices, extents.size())
                                          : identity_permutation(extents.size());
  std::int64_t limit = std::max<std::int64_t>(storage - 1, 0);
  std::int64_t span = 1;
  for (std::size_t i = extents.size(); i-- > 0;) {
    const std::int64_t steps = extents[order[i]] - 1;
    std::int64_t& stride = placement.strides[order[i]];
    if (steps < 1 || (empty && choices.next_bool(4))) {
      stride = generate_unused_stride(choices, span);
      continue;
    }
    const std::int64_t max_stride = limit / steps;
    if (choices.next_bool(16)) {
      stride = choices.next_bool(2) ? max_stride / choices.next_in_range(1, 3) : 0;
    } else if (nested) {
      const std::int64_t gap = choices.pick<std::int64_t>({0, 0, 0, 1, span});
      stride =
          span > max_stride || gap > max_stride - span ? std::min(span, max_stride) : span + gap;
    } else {
      stride = choices.next_in_range(0, std::min<std::int64_t>(max_stride, 12));
    }
    limit -= stride * steps;
    span += stride * steps;
    if (reverses && choices.next_bool(2)) {
      placement.offset += stride * steps;
      stride = -stride;
    }
  }
  placement.offset += choices.pick({std::int64_t{0}, limit, choices.next_in_range(0, limit)});
  if (empty && choices.next_bool(4)) placement.offset = generate_unused_stride(choices, storage);
  return placement;
}

reference::Layout generate_layout(ChoiceSource& choices, const Dims& extents, Scale scale) {
  if (!choices.next_bool(6)) {
    const std::int64_t count = volume(extents);
    const std::int64_t padded_size = count > int64_max / 8 ? int64_max : 4 * count + 16;
    const std::int64_t storage =
        scale == Scale::any ? choices.pick({padded_size, int32_max + 2, int64_max}) : padded_size;
    const op::AsStrided placement = generate_placement(choices, extents, storage);
    return reference::Layout::strided(extents, placement.strides, placement.offset).value();
  }
  return reference::Layout::row_major(extents).value();
}

reference::Layout generate_layout(ChoiceSource& choices, Scale scale) {
  const Dims extents = generate_extents(choices, scale);
  return generate_layout(choices, extents, scale);
}

}  // namespace stridewise::oracle
