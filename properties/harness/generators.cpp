#include "properties/harness/generators.hpp"

#include <limits>

namespace stridewise::properties {

using oracle::generate_edge_value;
using oracle::generate_extents;
using oracle::generate_layout;

reference::Layout generate_any_stride_layout(ChoiceSource& choices, Scale scale) {
  const Dims extents = generate_extents(choices, scale);
  return generate_layout(choices, extents, generate_scale(choices));
}

op::AsStrided generate_fields(ChoiceSource& choices, Scale scale) {
  static const auto medium_base = *reference::Layout::row_major({4096});
  static const auto largest_base =
      *reference::Layout::row_major({std::numeric_limits<std::int64_t>::max()});
  return oracle::generate<op::AsStrided>(choices, choices.next_bool(2) ? largest_base : medium_base,
                                         scale);
}

Order generate_order(ChoiceSource& choices, const op::AsStrided& fields) {
  switch (choices.next_index(std::variant_size_v<Order>)) {
    case 0: return order::RowMajor{};
    case 1: return order::ColumnMajor{};
    case 2: return order::BatchedColumnMajor{};
    case 3: return order::ChannelsLast{};
    case 4: return order::Strides{fields.strides};
    case 5: {
      const auto units =
          reference::Layout::row_major(Dims(std::min(fields.shape.size(), max_rank), 1));
      return order::AxisOrder{oracle::generate<op::Permute>(choices, *units, Scale::any).axes};
    }
    default: {
      const auto row = static_cast<std::uint64_t>(fields.shape.empty() ? 1 : fields.shape.back());
      if (choices.next_bool(4)) return order::PaddedRows{generate_edge_value(choices)};
      return order::PaddedRows{static_cast<std::int64_t>(row + choices.pick({0, 1, 5, 0, -1}))};
    }
  }
}

reference::Layout generate_equivalent(ChoiceSource& choices, const reference::Layout& layout) {
  const auto generate_unused_value = [&] {
    return choices.next_bool(2) ? generate_edge_value(choices) : choices.next_in_range(-9, 9);
  };
  Dims strides = layout.strides();
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    if (layout.is_empty() || layout.extents()[axis] == 1) strides[axis] = generate_unused_value();
  }
  const std::int64_t offset = layout.is_empty() ? generate_unused_value() : layout.offset();
  return reference::Layout::strided(layout.extents(), strides, offset).value();
}

std::int64_t generate_position(ChoiceSource& choices, std::int64_t count) {
  if (count > 0 && !choices.next_bool(8)) return choices.next_in_range(-count, count - 1);
  return choices.pick({count, -count - 1, generate_edge_value(choices)});
}

Dims generate_index(ChoiceSource& choices, const Dims& extents) {
  Dims index;
  for (const std::int64_t extent : extents) {
    index.push_back(choices.next_bool(2) ? choices.next_in_range(0, extent - 1)
                                         : choices.pick({std::int64_t{0}, extent - 1}));
  }
  return index;
}

Dims generate_any_index(ChoiceSource& choices, const Dims& extents) {
  Dims index;
  for (const std::int64_t extent : extents) index.push_back(generate_position(choices, extent));
  if (choices.next_bool(16)) index.resize(choices.next_index(index.size() + 2));
  return index;
}

std::vector<Dims> generate_related_extents(ChoiceSource& choices, std::size_t count, Scale scale) {
  const Dims common = generate_extents(choices, scale);
  std::vector<Dims> all(count);
  for (Dims& extents : all) {
    const std::size_t dropped = choices.next_bool(2) ? choices.next_index(common.size() + 1) : 0;
    extents = Dims(common.begin() + dropped, common.end());
    for (std::int64_t& extent : extents) {
      if (choices.next_bool(3)) extent = 1;
    }
    if (!choices.next_bool(6)) continue;
    // Unrelated extents either mismatch, or become leading axes and may overflow the element count.
    const std::size_t shifted = extents.size();
    extents = generate_extents(choices, scale);
    if (choices.next_bool(2)) extents.resize(std::min(extents.size() + shifted, max_rank), 1);
  }
  return all;
}

std::vector<reference::Layout> generate_related_layouts(ChoiceSource& choices, Scale scale) {
  const auto count = choices.pick<std::size_t>({2, 3, 2, 4, 1, 0});
  std::vector<reference::Layout> layouts;
  for (const Dims& extents : generate_related_extents(choices, count, scale)) {
    log_value("layout", layouts.emplace_back(generate_layout(choices, extents, scale)));
  }
  return layouts;
}

std::vector<reference::Layout> generate_same_shape_layouts(ChoiceSource& choices, Scale scale) {
  std::vector<reference::Layout> layouts(choices.pick<std::size_t>({2, 3, 2, 3, 1, 0}));
  const Dims extents = generate_extents(choices, scale);
  for (reference::Layout& layout : layouts) {
    layout = choices.next_bool(16) ? generate_layout(choices, scale)
                                   : generate_layout(choices, extents, scale);
    log_value("layout", layout);
  }
  return layouts;
}

}  // namespace stridewise::properties
