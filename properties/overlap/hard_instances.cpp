#include "properties/overlap/hard_instances.hpp"

#include <algorithm>
#include <bit>

namespace stridewise::properties {
namespace {

using oracle::ChoiceSource;

constexpr std::int64_t power_of_two(std::int64_t exponent) { return std::int64_t{1} << exponent; }

/// The distribution shared by the strides of one instance.
class StrideDistribution {
 public:
  StrideDistribution(ChoiceSource& choices, std::int64_t count_bits)
      : kind_(choices.next_index(4)),
        bits_(choices.next_bool(4)
                  ? choices.next_in_range(1, 61)
                  : std::clamp<std::int64_t>(count_bits + choices.next_in_range(-6, 2), 3, 61)),
        unit_(choices.next_in_range(1, power_of_two(std::min<std::int64_t>(bits_, 20)))) {}

  std::int64_t generate(ChoiceSource& choices) const {
    const std::int64_t small = choices.next_in_range(1, 9);
    switch (kind_) {
      case 0: return choices.next_in_range(power_of_two(bits_ - 1), power_of_two(bits_));
      case 1: return std::abs(unit_ * small + choices.next_in_range(-3, 3));
      case 2: return choices.next_in_range(1, power_of_two(choices.next_in_range(1, bits_)));
      default: return choices.next_in_range(1, power_of_two(bits_) / 30 + 1) * 3 * small;
    }
  }

 private:
  std::size_t kind_;
  std::int64_t bits_;
  std::int64_t unit_;
};

Dims generate_hard_extents(ChoiceSource& choices, InstanceSize size) {
  Dims extents(1 + choices.next_index(size.rank));
  const bool even = !choices.next_bool(4);
  std::int64_t bits_left =
      choices.next_bool(4) ? choices.next_in_range(1, size.count_bits) : size.count_bits;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    const auto axes_left = static_cast<std::int64_t>(extents.size() - axis);
    const std::int64_t bits = even ? bits_left / axes_left : choices.next_in_range(0, bits_left);
    extents[axis] = choices.next_in_range(power_of_two(bits) / 2 + 1, power_of_two(bits));
    bits_left -= bits;
  }
  return extents;
}

std::int64_t get_count_bits(const Dims& extents) {
  const auto count = static_cast<std::uint64_t>(Shape::of(extents).value().element_count());
  return static_cast<std::int64_t>(std::bit_width(count));
}

Layout generate_strided_layout(ChoiceSource& choices, const Dims& extents,
                               const StrideDistribution& distribution, std::int64_t storage) {
  Dims strides;
  for (const std::int64_t extent : extents) {
    const std::int64_t max_stride = (storage - 1) / std::ssize(extents) / extent;
    const std::int64_t generated = distribution.generate(choices);
    const std::int64_t stride =
        generated <= max_stride ? generated : max_stride - generated % (max_stride / 2 + 1);
    strides.push_back(choices.next_bool(4) ? -stride : stride);
  }
  return Layout::of(extents, order::Strides{strides}).value();
}

}  // namespace

Layout generate_hard_layout(ChoiceSource& choices, InstanceSize size, std::int64_t storage) {
  const Dims extents = generate_hard_extents(choices, size);
  return generate_strided_layout(choices, extents,
                                 StrideDistribution(choices, get_count_bits(extents)), storage);
}

Dims generate_index(ChoiceSource& choices, const Layout& layout) {
  const std::size_t corner_odds = choices.pick({8U, 2U, 1U});
  Dims index;
  for (const std::int64_t extent : layout.extents()) {
    index.push_back(choices.next_bool(corner_odds) ? choices.pick({std::int64_t{0}, extent - 1})
                                                   : choices.next_in_range(0, extent - 1));
  }
  return index;
}

Layout shift_layout(const Layout& layout, std::int64_t distance) {
  return Layout::strided(layout.extents(), layout.strides(), layout.offset() + distance).value();
}

std::string to_string(const LayoutPair& pair) {
  return to_string(pair.a) + " of " + std::to_string(pair.a_item_size) + " bytes and " +
         to_string(pair.b) + " of " + std::to_string(pair.b_item_size);
}

LayoutPair generate_overlapping_pair(ChoiceSource& choices, InstanceSize size) {
  LayoutPair pair;
  if (choices.next_bool(3)) {
    pair.a_item_size = choices.pick({2, 1, 3, 4, 8, 12, 16});
    pair.b_item_size = choices.pick({2, 1, 3, 4, 8, 12, 16});
  }
  const Dims a_extents = generate_hard_extents(choices, size);
  const Dims b_extents = generate_hard_extents(choices, size);
  const StrideDistribution distribution(choices,
                                        get_count_bits(a_extents) + get_count_bits(b_extents));
  pair.a = generate_strided_layout(choices, a_extents, distribution,
                                   power_of_two(59) / pair.a_item_size);
  pair.b = generate_strided_layout(choices, b_extents, distribution,
                                   power_of_two(59) / pair.b_item_size);

  const std::int64_t in_a = pair.a.address(generate_index(choices, pair.a)).value();
  const std::int64_t in_b = pair.b.address(generate_index(choices, pair.b)).value();
  const std::int64_t byte =
      std::max(in_a * pair.a_item_size, in_b * pair.b_item_size) + choices.next_in_range(0, 47);
  pair.a = shift_layout(pair.a, byte / pair.a_item_size - in_a);
  pair.b = shift_layout(pair.b, byte / pair.b_item_size - in_b);
  return pair;
}

LayoutPair generate_close_pair(ChoiceSource& choices, InstanceSize size) {
  LayoutPair pair = generate_overlapping_pair(choices, size);
  Layout& moved = choices.next_bool(2) ? pair.a : pair.b;
  moved = shift_layout(moved, choices.next_in_range(1, choices.pick({2, 20, 2000})));
  return pair;
}

}  // namespace stridewise::properties
