// Broadcasting, of shapes and of layouts.

#include "properties/laws/helpers.hpp"

namespace stridewise::properties {
namespace {

STRIDEWISE_SUITE(Broadcasting);

template <class L>
std::vector<ShapeOf<L>> generate_related_shapes(ChoiceSource& choices, std::size_t count) {
  std::vector<ShapeOf<L>> shapes;
  for (const Dims& extents : generate_related_extents(choices, count, generate_scale(choices))) {
    shapes.push_back(log_and_return("shape", ShapeOf<L>::of(extents).value()));
  }
  return shapes;
}

template <class S>
Result<S> join(const Result<S>& a, const Result<S>& b) {
  if (!a || !b) return a ? b : a;
  return broadcast(*a, *b);
}

/// The two sides may fail with different codes: one can overflow before it reaches a shape
/// mismatch.
template <class S>
void require_same_or_both_errors(const Result<S>& a, const Result<S>& b, std::string_view claim) {
  if (a || b) require_agreement(a, b, claim);
}

TYPED_TEST(Broadcasting, IsAssociative) {
  using S = ShapeOf<TypeParam>;
  for_all([](ChoiceSource& choices) {
    const auto s = generate_related_shapes<TypeParam>(choices, 3);
    require_same_or_both_errors(join<S>(broadcast(s[0], s[1]), s[2]),
                                join<S>(s[0], broadcast(s[1], s[2])), "grouping does not matter");
  });
}

TYPED_TEST(Broadcasting, IsCommutative) {
  for_all([](ChoiceSource& choices) {
    const auto s = generate_related_shapes<TypeParam>(choices, 2);
    require_agreement(broadcast(s[0], s[1]), broadcast(s[1], s[0]), "order does not matter");
  });
}

TYPED_TEST(Broadcasting, IsIdempotentWithScalarIdentity) {
  for_all([](ChoiceSource& choices) {
    const auto shape = generate_related_shapes<TypeParam>(choices, 1)[0];
    require_equivalent(broadcast(shape, shape), shape, "a shape broadcasts with itself");
    require_equivalent(broadcast(shape, ShapeOf<TypeParam>()), shape, "a scalar changes nothing");
  });
}

TYPED_TEST(Broadcasting, ShapeListEqualsPairwiseFold) {
  using S = ShapeOf<TypeParam>;
  for_all([](ChoiceSource& choices) {
    const auto shapes = generate_related_shapes<TypeParam>(choices, choices.next_index(6));
    Result<S> folded = S();
    std::vector<Dims> extents;
    for (const S& shape : shapes) {
      folded = join<S>(folded, shape);
      extents.push_back(shape.extents());
    }
    require_same_or_both_errors(folded, broadcast(shapes), "it is the fold from a scalar");
    require_agreement(model::common_shape(extents), broadcast(shapes), "each axis has one extent");
  });
}

TYPED_TEST(Broadcasting, BroadcastAxisIgnoresItsIndex) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto broadcast_op = generate_op<op::BroadcastTo>(choices, layout);
    const auto result = assume_value(layout | broadcast_op);
    require(result.extents() == broadcast_op.shape, "the shape is the requested one");
    const Dims index = generate_valid_index(choices, result);
    Dims old(index.end() - layout.rank(), index.end());
    for (std::size_t axis = 0; axis < layout.rank(); ++axis) old[axis] %= layout.extents()[axis];
    require_same_element(result, index, layout, old, "a new or broadcast axis ignores its index");
  });
}

TYPED_TEST(Broadcasting, BroadcastWithEqualsBroadcastToCommonShape) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto other = generate_op<op::BroadcastWith>(choices, layout);
    const auto common = model::common_shape(std::array{layout.extents(), other.shape});
    require_agreement(common ? layout | broadcast_to(*common) : common.error(), layout | other,
                      "it is broadcast_to the common shape");
  });
}

TYPED_TEST(Broadcasting, LayoutListBroadcastsToCommonShape) {
  for_all([](ChoiceSource& choices) {
    const auto layouts =
        convert_all<TypeParam>(generate_related_layouts(choices, generate_scale(choices)));
    std::vector<ShapeOf<TypeParam>> shapes;
    shapes.reserve(layouts.size());
    for (const auto& layout : layouts) shapes.push_back(layout.shape());
    const auto common = broadcast(shapes);
    const auto results = broadcast(layouts);
    require(common.has_value() == results.has_value(), "they broadcast when their shapes do");
    for (std::size_t i = 0; common && i < layouts.size(); ++i) {
      require_equivalent(layouts[i] | broadcast_to(common->extents()), results->at(i),
                         "each is broadcast_to the common shape");
    }
  });
}

}  // namespace
}  // namespace stridewise::properties
