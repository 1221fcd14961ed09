// Both implementations against the list of addresses, on results and error codes.

#include "properties/laws/helpers.hpp"

namespace stridewise::properties {
namespace {

STRIDEWISE_SUITE(Model);

TYPED_TEST(Model, MatchesEveryOperation) {
  for_all(
      [](ChoiceSource& choices) {
        const auto layout = generate_small_layout<TypeParam>(choices);
        const Operation operation = log_and_return(
            "operation",
            oracle::generate_operation(choices, as<reference::Layout>(layout), Scale::small));
        require_agreement(as<model::Layout>(layout) | operation, layout | operation,
                          "an operation gives the model's list");
      },
      30000);
}

TYPED_TEST(Model, MatchesEveryConstruction) {
  for_all(
      [](ChoiceSource& choices) {
        const op::AsStrided fields =
            log_and_return("fields", generate_fields(choices, Scale::small));
        const auto& [extents, strides, offset] = fields;
        require_agreement(model::Layout::strided(extents, strides, offset),
                          TypeParam::strided(extents, strides, offset),
                          "explicit strides give the model's list");
        const Order order = generate_order(choices, fields);
        log_value("order", [&] { return to_string(order); });
        require_agreement(model::Layout::of(extents, order), TypeParam::of(extents, order),
                          "an order gives the model's list");
      },
      6000);
}

TYPED_TEST(Model, MatchesEveryQuery) {
  for_all(
      [](ChoiceSource& choices) {
        const auto layout = generate_small_layout<TypeParam>(choices);
        const auto modeled = as<model::Layout>(layout);
        const std::string_view query = find_mismatched_query(modeled, layout);
        require(query.empty(), "the list gives the answer to " + std::string(query));
        const auto axis =
            log_and_return("axis", generate_position(choices, std::ssize(layout.extents())));
        require(are_axis_queries_equal(modeled, layout, axis),
                "the list gives each extent and stride");
        const Dims index = log_and_return("index", generate_any_index(choices, layout.extents()));
        require_agreement(modeled.address(index), layout.address(index),
                          "the address matches the list");
        const auto size =
            log_and_return("storage size", modeled.required_size() - choices.next_in_range(0, 1));
        require_agreement(modeled.check_fits(size), layout.check_fits(size),
                          "check_fits matches the list");
      },
      4000);
}

TYPED_TEST(Model, ListsTheAddresses) {
  for_all([](ChoiceSource& choices) {
    const auto layout = generate_small_layout<TypeParam>(choices);
    const auto expected = as<model::Layout>(layout).addresses;
    if constexpr (std::is_same_v<TypeParam, Layout>) {
      const AddressRange range = layout.addresses();
      require(range.empty() == expected.empty() && range.size() == std::ssize(expected),
              "the range has the length of the list");
      auto next = range.begin();
      for (const Int128 address : expected) require(*next++ == address, "the range is the list");
      require(next == range.end(), "the range ends with the list");
    } else {
      require(std::ranges::equal(*layout.addresses(), expected), "the vector is the list");
    }
  });
}

TYPED_TEST(Model, BroadcastsSeveralLayouts) {
  for_all([](ChoiceSource& choices) {
    const auto layouts = generate_related_layouts(choices, Scale::small);
    require_agreement(broadcast(convert_all<model::Layout>(layouts)),
                      broadcast(convert_all<TypeParam>(layouts)), "each gives the model's list");
  });
}

TYPED_TEST(Model, CoalescesSeveralLayouts) {
  for_all([](ChoiceSource& choices) {
    const auto layouts = generate_same_shape_layouts(choices, Scale::small);
    require_agreement(coalesce(convert_all<model::Layout>(layouts)),
                      coalesce(convert_all<TypeParam>(layouts)),
                      "no shape of fewer axes suits all");
  });
}

}  // namespace
}  // namespace stridewise::properties
