// The functions of shapes and layouts that `chain` does not call: the optimized code against the
// reference.

#include "fuzz/harness/target.hpp"
#include "properties/harness/agreement.hpp"
#include "properties/harness/generators.hpp"

namespace stridewise::fuzz {
namespace {

using namespace properties;

bool check_fields(ChoiceSource& choices, Scale scale) {
  const auto [extents, strides, offset] = generate_fields(choices, scale);
  log_value("fields", [&] { return notation::layout(extents, strides, offset); });
  require_agreement(reference::Shape::of(extents), Shape::of(extents), "both make one shape");
  return require_agreement(reference::Layout::strided(extents, strides, offset),
                           Layout::strided(extents, strides, offset), "both take the same fields");
}

bool check_order(ChoiceSource& choices, Scale scale) {
  const op::AsStrided fields = generate_fields(choices, scale);
  const Order order = generate_order(choices, fields);
  log_value("extents", fields.shape);
  log_value("order", [&] { return to_string(order); });
  if (const auto* axis_order = std::get_if<order::AxisOrder>(&order)) {
    require_agreement(reference::inverse_permutation(axis_order->axes),
                      inverse_permutation(axis_order->axes), "both give one inverse");
  }
  return require_agreement(reference::Layout::of(fields.shape, order),
                           Layout::of(fields.shape, order), "both lay out an order alike");
}

bool check_same_shape_layouts(ChoiceSource& choices, Scale scale) {
  std::vector<reference::Layout> exact = generate_same_shape_layouts(choices, scale);
  if (!exact.empty() && choices.next_bool(4)) {
    exact.back() = generate_equivalent(choices, exact.front());
    log_value("last layout replaced by", exact.back());
  }
  const std::vector<Layout> fast = convert_all<Layout>(exact);
  if (!exact.empty()) {
    const bool same = are_equivalent(exact.front(), exact.back());
    require(equivalent(exact.front(), exact.back()) == same &&
                equivalent(fast.front(), fast.back()) == same,
            "both know equivalent layouts");
    require((exact.front() == exact.back()) == (fast.front() == fast.back()),
            "both know equal layouts");
  }
  return require_agreement(coalesce(exact), coalesce(fast), "both coalesce layouts alike");
}

bool check_construction(ChoiceSource& choices) {
  const Scale scale = generate_scale(choices);
  return choices.pick({check_fields, check_order, check_order, check_same_shape_layouts})(choices,
                                                                                          scale);
}

const Target target("construction", check_construction);

}  // namespace
}  // namespace stridewise::fuzz
