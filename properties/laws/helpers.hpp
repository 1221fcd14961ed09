#pragma once

// Helpers for the laws of layouts. Unless a law enumerates addresses, its layouts range over all of
// int64.

#include "properties/harness/agreement.hpp"
#include "properties/harness/generators.hpp"
#include "properties/harness/law.hpp"
#include "properties/model/address_list.hpp"

namespace stridewise::properties {

using model::gather;
using model::Int128;
using model::make_iota;
using model::with_inserted;
using model::with_removed;
using model::with_replaced;

template <class T>
T log_and_return(std::string_view name, T value) {
  log_value(name, value);
  return value;
}

template <class L>
L generate_any_layout(ChoiceSource& choices) {
  return log_and_return("layout", as<L>(oracle::generate_layout(choices, generate_scale(choices))));
}

/// Few elements, at any addresses.
template <class L>
L generate_small_layout(ChoiceSource& choices) {
  return log_and_return("layout", as<L>(generate_any_stride_layout(choices, Scale::small)));
}

/// Mostly valid for the layout.
template <class Op>
Op generate_op(ChoiceSource& choices, const auto& layout, Scale scale = Scale::any) {
  return log_and_return("operation",
                        oracle::generate<Op>(choices, as<reference::Layout>(layout), scale));
}

Dims generate_valid_index(ChoiceSource& choices, const auto& layout) {
  assume(!layout.is_empty());
  return log_and_return("index", generate_index(choices, layout.extents()));
}

/// A valid `axis` as a non-negative index.
std::int64_t normalize_axis(std::int64_t axis, const auto& layout) {
  return model::normalize_index(axis, layout.rank()).value();
}

/// `a ≡ b`, where neither is an error.
template <class L>
void require_equivalent(const Result<L>& a, const L& b, std::string_view claim) {
  require_agreement(Result<L>(b), a, claim);
}

/// `view[index] = parent[parent_index]`
template <class L>
void require_same_element(const L& view, const Dims& index, const L& parent,
                          const Dims& parent_index, std::string_view claim) {
  log_value("result", view);
  require(require_agreement(parent.address(parent_index), view.address(index), claim), claim);
}

}  // namespace stridewise::properties
