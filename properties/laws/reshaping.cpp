// Operations that give the same memory another shape.

#include "properties/laws/helpers.hpp"

namespace stridewise::properties {
namespace {

STRIDEWISE_SUITE(Reshaping);

/// The index at a position in row-major order.
Dims unravel_index(std::int64_t position, const Dims& extents) {
  Dims index(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0; position /= extents[axis]) {
    index[axis] = position % extents[axis];
  }
  return index;
}

template <class L>
void require_same_order(ChoiceSource& choices, const L& result, const L& layout) {
  require(result.element_count() == layout.element_count(), "the count stays");
  if (layout.is_empty()) return;
  const Dims index = generate_valid_index(choices, result);
  const Dims old = unravel_index(model::ravel_index(index, result.extents()), layout.extents());
  require_same_element(result, index, layout, old,
                       "each position in row-major order keeps its address");
}

TYPED_TEST(Reshaping, AViewKeepsTheOrderOfAddresses) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto result = assume_value(layout | generate_op<op::View>(choices, layout));
    require_same_order(choices, result, layout);
    require_equivalent(result | view(layout.extents()), layout, "the old shape undoes it");
  });
}

TYPED_TEST(Reshaping, ViewsCompose) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto between = assume_value(layout | generate_op<op::View>(choices, layout));
    const auto last = generate_op<op::View>(choices, layout);
    require_agreement(layout | last, between | last, "an intermediate view changes nothing");
  });
}

TYPED_TEST(Reshaping, ViewFailsOnlyIfNoStridesExist) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_small_layout<TypeParam>(choices);
    const auto packed = *TypeParam::row_major(layout.extents());
    const Dims shape =
        assume_value(packed | generate_op<op::View>(choices, packed, Scale::small)).extents();
    const model::Layout requested{shape, as<model::Layout>(layout).addresses};
    require((layout | view(shape)).has_value() == requested.has_strides(),
            "it succeeds exactly when the list has strides in that shape");
  });
}

TYPED_TEST(Reshaping, UnflattenUndoesFlatten) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto merge = generate_op<op::Flatten>(choices, layout);
    assume(!layout.is_scalar());
    const auto result = assume_value(layout | merge);
    require_same_order(choices, result, layout);
    const std::int64_t first = normalize_axis(merge.first_axis, layout);
    const Dims merged(layout.extents().begin() + first,
                      layout.extents().begin() + normalize_axis(merge.last_axis, layout) + 1);
    require_equivalent(result | unflatten(first, merged), layout, "unflatten undoes it");
  });
}

TYPED_TEST(Reshaping, FlattenUndoesUnflatten) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto split = generate_op<op::Unflatten>(choices, layout);
    const auto result = layout | split;
    require(result || result.error().code != ErrorCode::needs_copy, "a split needs no copy");
    assume(result && !split.shape.empty());
    const std::int64_t first = normalize_axis(split.axis, layout);
    require_equivalent(result | flatten(first, first + std::ssize(split.shape) - 1), layout,
                       "flatten undoes it");
  });
}

TYPED_TEST(Reshaping, ReinterpretKeepsEveryByte) {
  for_all(
      [](ChoiceSource& choices) {
        const auto layout = generate_any_layout<TypeParam>(choices);
        const auto change = generate_op<op::Reinterpret>(choices, layout);
        const auto [from, to] = change;
        const auto result = log_and_return("result", assume_value(layout | change));
        require_equivalent(result | reinterpret(to, from), layout, "the other way undoes it");
        if (result.is_empty() || result.is_scalar()) return;
        Dims index = generate_valid_index(choices, result);
        const std::int64_t byte = choices.next_in_range(0, to - 1);
        const Int128 address = Int128{*result.address(index)} * to + byte;
        const Int128 in_row = Int128{index.back()} * to + byte;
        index.back() = static_cast<std::int64_t>(in_row / from);
        require(address == Int128{layout.address(index).value()} * from + in_row % from,
                "each byte of a row stays where it is");
      },
      4000);
}

TYPED_TEST(Reshaping, CoalesceIsANormalForm) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto result = (layout | coalesce()).value();
    require_same_order(choices, result, layout);
    require_equivalent(result | coalesce(), result, "a second time changes nothing");
    require(std::ranges::count(result.extents(), 1) == 0, "no unit axis is left");
    for (std::int64_t axis = 1; axis < std::ssize(result.extents()); ++axis) {
      require(!(result | flatten(axis - 1, axis)), "no two neighbours can be merged");
    }
    const auto other = assume_value(layout | generate_op<op::View>(choices, layout));
    require_equivalent(other | coalesce(), result, "every view has the same one");
  });
}

TYPED_TEST(Reshaping, JointCoalesceGivesViewsOfOneShape) {
  for_all([](ChoiceSource& choices) {
    const auto layouts =
        convert_all<TypeParam>(generate_same_shape_layouts(choices, generate_scale(choices)));
    assume(!layouts.empty());
    const auto results = assume_value(coalesce(layouts));
    const Dims& shape = results.at(layouts.size() - 1).extents();
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      require_equivalent(layouts[i] | view(shape), results[i], "each is a view in one shape");
    }
    for (std::int64_t axis = 1; axis < std::ssize(shape); ++axis) {
      const auto merges = [&](const auto& one) { return bool(one | flatten(axis - 1, axis)); };
      require(!std::ranges::all_of(results, merges), "no two neighbours can be merged in all");
    }
  });
}

}  // namespace
}  // namespace stridewise::properties
