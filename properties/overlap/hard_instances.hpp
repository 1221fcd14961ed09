#pragma once

// Hard inputs for the overlap solver: strides that are too similar to nest, and about as large as
// the number of indices, so that "yes" and "no" are both likely.

#include <cstddef>
#include <cstdint>
#include <string>

#include "stridewise/layout.hpp"
#include "stridewise/oracle/choices.hpp"

namespace stridewise::properties {

struct InstanceSize {
  std::size_t rank;  ///< The maximum rank.
  int count_bits;    ///< At most 2^get_count_bits elements; 50 at most.
};

/// A layout that requires at most `storage` elements, which must be 2^54 or more.
Layout generate_hard_layout(oracle::ChoiceSource& choices, InstanceSize size, std::int64_t storage);

/// An index of a layout that is not empty; often on a face or at a corner.
Dims generate_index(oracle::ChoiceSource& choices, const Layout& layout);

/// The arguments of `find_overlap`.
struct LayoutPair {
  Layout a;
  std::int64_t a_item_size = 1;
  Layout b;
  std::int64_t b_item_size = 1;
};
std::string to_string(const LayoutPair& pair);

/// Two hard layouts below byte 2^61, offset so that an element of each shares a byte.
LayoutPair generate_overlapping_pair(oracle::ChoiceSource& choices, InstanceSize size);

/// An overlapping pair, with one layout then shifted by a small distance.
LayoutPair generate_close_pair(oracle::ChoiceSource& choices, InstanceSize size);

Layout shift_layout(const Layout& layout, std::int64_t distance);

}  // namespace stridewise::properties
