#pragma once

// Inputs of laws and fuzz targets other than a layout and an operation, built on the one generator.

#include <cstdint>
#include <vector>

#include "properties/harness/check.hpp"
#include "properties/model/layout.hpp"
#include "stridewise/oracle/generate.hpp"

namespace stridewise::properties {

using oracle::Scale;

/// The same fields in another implementation, or in the model.
template <class L>
L as(const auto& layout) {
  return L::strided(layout.extents(), layout.strides(), layout.offset()).value();
}

template <class L>
std::vector<L> convert_all(const std::vector<reference::Layout>& layouts) {
  std::vector<L> converted;
  converted.reserve(layouts.size());
  for (const reference::Layout& layout : layouts) converted.push_back(as<L>(layout));
  return converted;
}

inline Scale generate_scale(ChoiceSource& choices) {
  return choices.pick({Scale::small, Scale::any});
}

/// Extents of this scale, with strides and an offset of either.
reference::Layout generate_any_stride_layout(ChoiceSource& choices, Scale scale);

/// The fields of a layout: mostly valid, and otherwise nearly so.
op::AsStrided generate_fields(ChoiceSource& choices, Scale scale);

/// An order for `fields.shape`: mostly valid, and otherwise nearly so.
Order generate_order(ChoiceSource& choices, const op::AsStrided& fields);

/// A layout equivalent to `layout`, with random values in the unused fields.
reference::Layout generate_equivalent(ChoiceSource& choices, const reference::Layout& layout);

/// A valid index for `count`, or one just outside or far outside the range.
std::int64_t generate_position(ChoiceSource& choices, std::int64_t count);

/// An index of extents that are not empty, counted from the start. Corners are common.
Dims generate_index(ChoiceSource& choices, const Dims& extents);

/// An index that may count from the end, lie outside, or have the wrong length.
Dims generate_any_index(ChoiceSource& choices, const Dims& extents);

/// Valid extents that mostly broadcast together, and otherwise mismatch or overflow.
std::vector<Dims> generate_related_extents(ChoiceSource& choices, std::size_t count, Scale scale);

/// Up to four layouts of such extents.
std::vector<reference::Layout> generate_related_layouts(ChoiceSource& choices, Scale scale);

/// Up to three layouts, mostly of one shape.
std::vector<reference::Layout> generate_same_shape_layouts(ChoiceSource& choices, Scale scale);

}  // namespace stridewise::properties
