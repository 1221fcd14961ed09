// Operations that select elements.

#include "properties/laws/helpers.hpp"

namespace stridewise::properties {
namespace {

STRIDEWISE_SUITE(Indexing);

/// The indices that a slice keeps of an axis, as the addresses of a vector.
template <class L>
L slice_vector(std::int64_t extent, const Range& range) {
  return (L::row_major({extent}) | slice(0, range)).value();
}

TYPED_TEST(Indexing, ASliceLiesWithinItsParent) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto operation = generate_op<op::Slice>(choices, layout);
    const auto result = log_and_return("result", assume_value(layout | operation));
    const std::int64_t axis = normalize_axis(operation.axis, layout);
    require(result.extents()[axis] <= layout.extents()[axis], "the axis does not grow");
    require(with_removed(result.extents(), axis) == with_removed(layout.extents(), axis),
            "the other axes stay");
    const Dims index = generate_valid_index(choices, result);
    require(layout.lowest_address() <= result.lowest_address() &&
                result.highest_address() <= layout.highest_address(),
            "its addresses lie between its parent's");
    const auto kept = slice_vector<TypeParam>(layout.extents()[axis], operation.range);
    require_same_element(result, index, layout,
                         with_replaced(index, axis, *kept.address({index[axis]})),
                         "each address is one of its parent's");
  });
}

TYPED_TEST(Indexing, ASliceStepsFromItsStartToItsStop) {
  for_all([](ChoiceSource& choices) {
    const std::int64_t n =
        log_and_return("extent", generate_any_layout<TypeParam>(choices).element_count());
    const Range range = generate_op<op::Slice>(choices, *TypeParam::row_major({n})).range;
    assume(range.step != 0);
    const auto kept = log_and_return("result", slice_vector<TypeParam>(n, range));
    const Int128 step = range.step.value_or(1);
    const auto normalize_bound = [&](std::int64_t bound) {
      return bound < 0 ? Int128{bound} + n : bound;
    };
    const Int128 start = range.start ? normalize_bound(*range.start) : (step > 0 ? 0 : n);
    const Int128 first = step > 0 ? std::max<Int128>(start, 0) : std::min<Int128>(start, n - 1);
    const auto is_kept = [&](Int128 k) {
      const Int128 i = first + k * step;
      if (i < 0 || i >= n) return false;
      return !range.stop ||
             (step > 0 ? i < normalize_bound(*range.stop) : i > normalize_bound(*range.stop));
    };
    const std::int64_t count = kept.element_count();
    require(!is_kept(count), "it does not stop early");
    if (count == 0) return;
    require(is_kept(count - 1), "it does not pass the stop");
    require(*kept.address({0}) == first && *kept.address({-1}) == first + (count - 1) * step,
            "index k is start + k * step");
  });
}

TYPED_TEST(Indexing, OverflowingStrideBecomesZero) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    auto operation = generate_op<op::Slice>(choices, layout);
    if (choices.next_bool(2))
      operation.range.step = log_and_return("with the step", oracle::generate_edge_value(choices));
    const auto result = log_and_return("result", assume_value(layout | operation));
    const Int128 exact = Int128{*layout.stride(operation.axis)} * operation.range.step.value_or(1);
    require(
        *result.stride(operation.axis) == (exact == static_cast<std::int64_t>(exact) ? exact : 0),
        "the stride is multiplied by the step, and never wraps");
  });
}

TYPED_TEST(Indexing, SlicesComposeAsAddressLists) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_small_layout<TypeParam>(choices);
    const auto first = generate_op<op::Slice>(choices, layout);
    auto second = generate_op<op::Slice>(choices, assume_value(layout | first));
    if (choices.next_bool(2))
      second = log_and_return("second slice", slice(first.axis, second.range));
    require_agreement(as<model::Layout>(layout) | first | second, layout | first | second,
                      "a slice of a slice is that slice of its list");
  });
}

TYPED_TEST(Indexing, SelectFixesOneIndex) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto pick = generate_op<op::Select>(choices, layout);
    const auto result = assume_value(layout | pick);
    require_equivalent(layout | slice(pick.axis, {.start = pick.index}) |
                           slice(pick.axis, {.stop = 1}) | squeeze(pick.axis),
                       result, "it is a slice of one, squeezed");
    const Dims index = generate_valid_index(choices, result);
    require_same_element(result, index, layout,
                         with_inserted(index, normalize_axis(pick.axis, layout), pick.index),
                         "the index is put back in");
  });
}

/// Applies the items one at a time. New axes come last, so that no intermediate rank is too high.
template <class L>
Result<L> apply_items_separately(const L& layout, const IndexItems& items) {
  const auto named = std::ranges::count_if(items, [](const IndexItem& item) {
    return std::holds_alternative<std::int64_t>(item) || std::holds_alternative<Range>(item);
  });
  Result<L> result = layout;
  Dims new_axes;
  std::int64_t axis = 0;
  for (const IndexItem& item : items) {
    if (const auto* integer = std::get_if<std::int64_t>(&item)) {
      result = result | select(axis, *integer);
    } else if (const auto* range = std::get_if<Range>(&item)) {
      result = result | slice(axis++, *range);
    } else if (std::holds_alternative<NewAxis>(item)) {
      new_axes.push_back(axis + std::ssize(new_axes));
    } else {
      axis += std::ssize(layout.extents()) - named;
    }
  }
  for (const std::int64_t position : new_axes) result = result | unsqueeze(position);
  return result;
}

TYPED_TEST(Indexing, IndexEqualsItemsAppliedSeparately) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto all = generate_op<op::Index>(choices, layout);
    const auto result = assume_value(layout | all);
    require_equivalent(apply_items_separately(layout, all.items), result,
                       "it is a select, a slice or an unsqueeze for each item");
  });
}

TYPED_TEST(Indexing, DiagonalAdvancesBothAxes) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto operation = generate_op<op::Diagonal>(choices, layout);
    const auto result = assume_value(layout | operation);
    const std::int64_t rows = normalize_axis(operation.axis0, layout);
    const std::int64_t columns = normalize_axis(operation.axis1, layout);
    const Int128 row = std::max<Int128>(-Int128{operation.offset}, 0);
    const Int128 column = row + operation.offset;
    const Int128 max_length =
        std::min(layout.extents()[rows] - row, layout.extents()[columns] - column);
    require(result.extents().back() == std::max<Int128>(max_length, 0),
            "it ends at the first edge");
    const Dims index = generate_valid_index(choices, result);
    Dims old = with_removed(index, index.size() - 1);
    old = with_inserted(with_inserted(old, std::min(rows, columns), 0), std::max(rows, columns), 0);
    old[rows] = static_cast<std::int64_t>(row + index.back());
    old[columns] = static_cast<std::int64_t>(column + index.back());
    require_same_element(result, index, layout, old, "it holds the elements (i, i + offset)");
    require_equivalent(layout | diagonal(operation.axis1, operation.axis0, -operation.offset),
                       result, "swapping the axes negates the offset");
  });
}

TYPED_TEST(Indexing, UnfoldSlidesAWindow) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto windows = generate_op<op::Unfold>(choices, layout);
    const auto result = assume_value(layout | windows);
    const std::int64_t axis = normalize_axis(windows.axis, layout);
    const Int128 past_last = Int128{result.extents()[axis]} * windows.step + windows.size;
    require(
        past_last - windows.step <= layout.extents()[axis] && layout.extents()[axis] < past_last,
        "there are as many windows as fit");
    const Dims index = generate_valid_index(choices, result);
    const std::int64_t old = index[axis] * windows.step + index.back();
    require_same_element(result, index, layout,
                         with_replaced(with_removed(index, layout.rank()), axis, old),
                         "element j of window w is old index w * step + j");
  });
}

TYPED_TEST(Indexing, AsStridedEqualsStridedWithBoundsCheck) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto fields = generate_op<op::AsStrided>(choices, layout);
    auto expected = TypeParam::strided(fields.shape, fields.strides, fields.offset);
    if (expected) {
      if (const auto fits = expected->check_fits(layout.required_size()); !fits) {
        expected = fits.error();
      }
    }
    require_agreement(expected, layout | fields, "it constructs, then checks the storage");
  });
}

}  // namespace
}  // namespace stridewise::properties
