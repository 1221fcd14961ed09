// Queries on a layout, and which fields they may depend on.

#include <sstream>

#include "properties/laws/helpers.hpp"
#include "stridewise/oracle/expression.hpp"
#include "stridewise/reference/overlap.hpp"

namespace stridewise::properties {
namespace {

STRIDEWISE_SUITE(Queries);

template <class L>
L without_negative_strides(L layout) {
  for (std::int64_t axis = 0; axis < std::ssize(layout.extents()); ++axis) {
    if (layout.strides()[axis] < 0) layout = (layout | flip(axis)).value();
  }
  return layout;
}

TYPED_TEST(Queries, AnAddressIsTheOffsetPlusADotProduct) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    Dims index = generate_valid_index(choices, layout);
    Int128 expected = layout.offset();
    for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
      expected += Int128{index[axis]} * layout.strides()[axis];
      if (choices.next_bool(2)) index[axis] -= layout.extents()[axis];
    }
    require(
        layout.address(log_and_return("index with negative entries", index)).value() == expected,
        "it is that sum");
  });
}

TYPED_TEST(Queries, AddressBoundsAreCornerAddresses) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    assume(!layout.is_empty());
    const auto forward = without_negative_strides(layout);
    require(layout.lowest_address() == *forward.address(Dims(layout.rank(), 0)),
            "the lowest is the first, once no stride is negative");
    const std::int64_t last = *forward.address(Dims(layout.rank(), -1));
    require(layout.highest_address() == last, "the highest is the last");
    require(layout.required_size() == last + 1 && layout.check_fits(last + 1) &&
                !layout.check_fits(last),
            "the storage ends just past it");
  });
}

TYPED_TEST(Queries, ContiguousIsPackedFromAnyOffset) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const auto has_strides_of = [&](const Result<TypeParam>& packed) {
      const auto moved = TypeParam::strided(layout.extents(), packed->strides(), layout.offset());
      return moved && are_equivalent(*moved, layout);
    };
    require(layout.is_c_contiguous() == has_strides_of(TypeParam::row_major(layout.extents())),
            "C-contiguous is row-major, shifted");
    require(layout.is_f_contiguous() == has_strides_of(TypeParam::column_major(layout.extents())),
            "F-contiguous is column-major, shifted");
  });
}

TYPED_TEST(Queries, MemoryOrderSortsTheAxes) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const Dims order = log_and_return("order", layout.memory_order());
    require(layout.strides_descend() == (order == make_iota(layout.rank())),
            "strides descend when it is 0, 1, 2...");
    const auto sorted = (without_negative_strides(layout) | permute(order) | squeeze()).value();
    require(layout.is_empty() || std::ranges::is_sorted(sorted.strides(), std::greater()),
            "the strides in use decrease in magnitude");
    require(layout.is_dense() == sorted.is_c_contiguous(), "dense is contiguous once sorted");
  });
}

TYPED_TEST(Queries, UnusedFieldsChangeNothing) {
  for_all(
      [](ChoiceSource& choices) {
        const auto layout = generate_any_layout<reference::Layout>(choices);
        const auto a = as<TypeParam>(layout);
        const auto b =
            log_and_return("second layout", as<TypeParam>(generate_equivalent(choices, layout)));
        require(equivalent(a, b), "they are equivalent");
        require(find_mismatched_query(a, b).empty(), "they answer alike");
        const auto operation =
            log_and_return("operation", oracle::generate_operation(choices, layout, Scale::any));
        require_agreement(a | operation, b | operation, "an operation does the same to both");
      },
      6000);
}

TYPED_TEST(Queries, EqualityComparesFieldsAndEquivalenceAddresses) {
  for_all([](ChoiceSource& choices) {
    const auto first = generate_small_layout<reference::Layout>(choices);
    auto second = oracle::generate_layout(choices, first.extents(), Scale::small);
    if (choices.next_bool(2)) second = generate_equivalent(choices, first);
    if (choices.next_bool(4)) second = oracle::generate_layout(choices, Scale::small);
    const auto a = as<TypeParam>(first);
    const auto b = log_and_return("second layout", as<TypeParam>(second));
    require(equivalent(a, b) == (as<model::Layout>(a) == as<model::Layout>(b)),
            "equivalent layouts have one list");
    require((a == b) == (to_string(a) == to_string(b)), "equal layouts print alike");
    require((a.shape() == b.shape()) == (a.extents() == b.extents()), "equal shapes have one list");
    const std::hash<TypeParam> hash;
    const std::hash<ShapeOf<TypeParam>> hash_shape;
    // A collision is allowed, but one in a few thousand pairs would mean a field is left out.
    require((a == b) == (hash(a) == hash(b)), "layouts hash by their fields");
    require((a.shape() == b.shape()) == (hash_shape(a.shape()) == hash_shape(b.shape())),
            "shapes hash by their extents");
  });
}

TYPED_TEST(Queries, NotationRoundTrips) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_any_layout<TypeParam>(choices);
    const oracle::Expression read = oracle::parse_expression(to_string(layout));
    require(TypeParam::strided(read.shape, read.strides.value(), read.offset).value() == layout,
            "the notation holds every field");
    std::ostringstream stream;
    stream << layout.shape() << layout;
    require(stream.str() == to_string(layout.extents()) + to_string(layout),
            "streams get the same");
  });
}

TEST(Reference, IsUndecidedExactlyAboveItsBudget) {
  for_all([](ChoiceSource& choices) {
    const auto a = generate_small_layout<reference::Layout>(choices);
    const auto b = generate_small_layout<reference::Layout>(choices);
    const std::int64_t steps =
        log_and_return("budget", a.element_count() - choices.next_in_range(0, 1));
    const auto is_too_large = [&](const auto& one) { return one.element_count() > steps; };
    const bool exceeds_budget = !a.is_empty() && is_too_large(a);
    require((find_self_overlap(a, {steps}).answer == Answer::undecided) == exceeds_budget &&
                (find_index(a, 0, {steps}).answer == Answer::undecided) == exceeds_budget,
            "one layout is undecided when it has more elements than the budget");
    require((find_overlap(a, 1, b, 1, {steps})->answer == Answer::undecided) ==
                (!a.is_empty() && !b.is_empty() && (is_too_large(a) || is_too_large(b))),
            "two are when either has");
  });
}

TEST(Errors, HaveTheSameMessageInBothImplementations) {
  const auto require_one_message = [](const auto& exact, const auto& fast) {
    require_agreement(exact, fast, "both give one result");
    if (exact) return;
    require(log_and_return("reference", exact.error().message) ==
                log_and_return("optimized", fast.error().message),
            "both name the same cause");
  };
  for_all(
      [&](ChoiceSource& choices) {
        const auto layout = generate_any_layout<reference::Layout>(choices);
        const auto operation =
            log_and_return("operation", oracle::generate_operation(choices, layout, Scale::any));
        require_one_message(layout | operation, as<Layout>(layout) | operation);
      },
      40000);
  for_all(
      [&](ChoiceSource& choices) {
        const op::AsStrided fields = log_and_return("fields", generate_fields(choices, Scale::any));
        const Order order = generate_order(choices, fields);
        log_value("order", [&] { return to_string(order); });
        require_one_message(reference::Layout::of(fields.shape, order),
                            Layout::of(fields.shape, order));
      },
      10000);
}

}  // namespace
}  // namespace stridewise::properties
