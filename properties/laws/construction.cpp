// The invariant, and the orders.

#include "properties/laws/helpers.hpp"

namespace stridewise::properties {
namespace {

STRIDEWISE_SUITE(Construction);

Dims generate_any_extents(ChoiceSource& choices) {
  return log_and_return("extents", oracle::generate_extents(choices, generate_scale(choices)));
}

/// The invariant, from the two extreme corners. Any valid shape keeps the sums inside 128 bits.
Result<void> check_invariant(const op::AsStrided& fields) {
  if (fields.strides.size() != fields.shape.size()) return model::make_error(ErrorCode::bad_rank);
  if (auto valid = model::check_shape(fields.shape); !valid) return valid;
  if (model::compute_product(fields.shape) == 0) return {};
  model::Layout corners{{2}, {fields.offset, fields.offset}};
  for (std::size_t axis = 0; axis < fields.shape.size(); ++axis) {
    const Int128 span = Int128{fields.shape[axis] - 1} * fields.strides[axis];
    corners.addresses[span > 0 ? 1 : 0] += span;
  }
  const auto checked = model::check_addresses(corners);
  return checked ? Result<void>() : checked.error();
}

TYPED_TEST(Construction, SucceedsExactlyUnderTheInvariant) {
  for_all(
      [](ChoiceSource& choices) {
        const op::AsStrided fields =
            log_and_return("fields", generate_fields(choices, generate_scale(choices)));
        const auto outcome = [](const auto& result) {
          return result ? Result<void>() : result.error();
        };
        require_agreement(model::check_shape(fields.shape),
                          outcome(ShapeOf<TypeParam>::of(fields.shape)),
                          "a shape satisfies invariants 1 and 2");
        const auto layout = TypeParam::strided(fields.shape, fields.strides, fields.offset);
        require_agreement(check_invariant(fields), outcome(layout),
                          "a layout satisfies all three invariants");
        require(
            !layout || (layout->extents() == fields.shape && layout->strides() == fields.strides &&
                        layout->offset() == fields.offset),
            "the fields are kept as given");
      },
      6000);
}

TYPED_TEST(Construction, RowMajorAddressEqualsLinearIndex) {
  for_all([](ChoiceSource& choices) {
    const Dims extents = generate_any_extents(choices);
    const auto layout = TypeParam::row_major(extents).value();
    require_equivalent(TypeParam::of(extents), layout, "it is the default order");
    const Dims index = generate_valid_index(choices, layout);
    require(*layout.address(index) == model::ravel_index(index, extents),
            "an address is the position of its index");
  });
}

TYPED_TEST(Construction, PermutedAxisOrderIsRowMajor) {
  for_all([](ChoiceSource& choices) {
    const Dims extents = generate_any_extents(choices);
    const auto p = generate_op<op::Permute>(choices, *TypeParam::row_major(extents));
    const auto permuted = assume_value(TypeParam::of(extents, order::AxisOrder{p.axes}) | p);
    require_equivalent(TypeParam::row_major(permuted.extents()), permuted,
                       "the axes go from slowest to fastest");
  });
}

TYPED_TEST(Construction, PermutedNamedOrdersAreRowMajor) {
  for_all([](ChoiceSource& choices) {
    const Dims extents = generate_any_extents(choices);
    const auto require_row_major = [](const Result<TypeParam>& layout, std::string_view claim) {
      require_equivalent(TypeParam::row_major(layout.value().extents()), *layout, claim);
    };
    Dims reversed = make_iota(extents.size());
    std::ranges::reverse(reversed);
    require_row_major(TypeParam::column_major(extents) | permute(reversed),
                      "Fortran's reverses all");
    const auto batched = TypeParam::of(extents, order::BatchedColumnMajor{});
    require_row_major(extents.size() < 2 ? batched : batched | transpose(-2, -1),
                      "batched column-major swaps the last two");
    if (extents.size() < 3) return;
    require_row_major(TypeParam::of(extents, order::ChannelsLast{}) | move_axis(1, -1),
                      "channels-last moves axis 1 to the end");
  });
}

TYPED_TEST(Construction, PaddedRowsEqualSlicedRowMajor) {
  for_all([](ChoiceSource& choices) {
    const Dims padded = generate_any_extents(choices);
    assume(!padded.empty());
    const std::int64_t row = log_and_return("row", choices.next_in_range(0, padded.back()));
    require_equivalent(TypeParam::of(with_replaced(padded, padded.size() - 1, row),
                                     order::PaddedRows{padded.back()}),
                       (TypeParam::row_major(padded) | slice(-1, {.stop = row})).value(),
                       "each row is the start of one as long as the pitch");
  });
}

TYPED_TEST(Construction, StridesOrderHasLowestAddressZero) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto result = TypeParam::of(layout.extents(), order::Strides{layout.strides()}).value();
    require(result.extents() == layout.extents() && result.strides() == layout.strides(),
            "the strides are kept");
    require(result.lowest_address().value_or(0) == 0, "the lowest address is 0");
  });
}

}  // namespace
}  // namespace stridewise::properties
