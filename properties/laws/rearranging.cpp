// Operations that reorder, add or drop axes.

#include "properties/laws/helpers.hpp"

namespace stridewise::properties {
namespace {

STRIDEWISE_SUITE(Rearranging);

Dims normalize_axes(Dims axes, const auto& layout) {
  for (std::int64_t& axis : axes) axis = normalize_axis(axis, layout);
  return axes;
}

TYPED_TEST(Rearranging, PermuteReordersTheIndex) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto p = generate_op<op::Permute>(choices, layout);
    const auto result = assume_value(layout | p);
    const Dims index = generate_valid_index(choices, layout);
    require_same_element(result, gather(index, normalize_axes(p.axes, layout)), layout, index,
                         "result axis i is old axis axes[i]");
  });
}

TYPED_TEST(Rearranging, TheInverseUndoesAPermutation) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto p = generate_op<op::Permute>(choices, layout);
    const auto inverse = get_inverse_permutation<TypeParam>(p.axes);
    require_agreement(model::inverse_permutation(p.axes), inverse, "only a permutation has one");
    const auto permuted = assume_value(layout | p);
    require((permuted | permute(*inverse)).value() == layout, "the inverse undoes it");
    require((layout | permute(*inverse) | p).value() == layout, "it undoes the inverse");
  });
}

TYPED_TEST(Rearranging, PermutationsCompose) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto p = generate_op<op::Permute>(choices, layout);
    const auto q = generate_op<op::Permute>(choices, layout);
    const auto twice = assume_value(layout | p | q);
    require_equivalent(layout | permute(gather(p.axes, normalize_axes(q.axes, layout))), twice,
                       "two permutations are one");
  });
}

TYPED_TEST(Rearranging, TransposeSwapsTwoAxes) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto swap = generate_op<op::Transpose>(choices, layout);
    const auto result = assume_value(layout | swap);
    Dims axes = make_iota(layout.rank());
    std::swap(axes[normalize_axis(swap.axis0, layout)], axes[normalize_axis(swap.axis1, layout)]);
    require_equivalent(layout | permute(axes), result, "it is the permutation that swaps them");
    require_equivalent(result | swap, layout, "it undoes itself");
  });
}

TYPED_TEST(Rearranging, MoveAxisKeepsTheOthersInOrder) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto move = generate_op<op::MoveAxis>(choices, layout);
    const auto result = assume_value(layout | move);
    const std::int64_t from = normalize_axis(move.source, layout);
    const Dims others = with_removed(make_iota(layout.rank()), from);
    require_equivalent(
        layout | permute(with_inserted(others, normalize_axis(move.destination, layout), from)),
        result, "it is the permutation that moves one axis");
    require_equivalent(result | move_axis(move.destination, move.source), layout,
                       "moving the axis back undoes it");
  });
}

TYPED_TEST(Rearranging, FlipMirrorsTheIndex) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto flip_op = generate_op<op::Flip>(choices, layout);
    const auto result = assume_value(layout | flip_op);
    require_equivalent(result | flip_op, layout, "it undoes itself");
    require_equivalent(layout | slice(flip_op.axis, {.step = -1}), result, "it is the slice ::-1");
    const Dims index = generate_valid_index(choices, layout);
    const std::int64_t axis = normalize_axis(flip_op.axis, layout);
    require_same_element(result, index, layout, with_replaced(index, axis, -1 - index[axis]),
                         "index i is old index n - 1 - i");
  });
}

TYPED_TEST(Rearranging, SqueezeUndoesUnsqueeze) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto insert = generate_op<op::Unsqueeze>(choices, layout);
    const auto result = assume_value(layout | insert);
    require_equivalent(result | squeeze(insert.axis), layout, "squeeze undoes it");
    require_agreement(layout | squeeze(), result | squeeze(), "unit axes all go at once");
  });
}

TYPED_TEST(Rearranging, SqueezeIsAView) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    Dims longer;
    std::ranges::remove_copy(layout.extents(), std::back_inserter(longer), 1);
    require_equivalent(layout | squeeze(), (layout | view(longer)).value(),
                       "it is the view without the unit axes");
  });
}

}  // namespace
}  // namespace stridewise::properties
