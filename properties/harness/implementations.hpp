#pragma once

// Runs one test on both implementations. Inside it, `TypeParam` is the layout type, and free
// functions such as `broadcast` and `find_overlap` follow their arguments.

#include <gtest/gtest.h>

#include <string>
#include <type_traits>

#include "stridewise/layout.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::properties {

using Implementations = testing::Types<Layout, reference::Layout>;

struct ImplementationName {
  template <class L>
  static std::string GetName(int /*position*/) {
    return std::is_same_v<L, Layout> ? "optimized" : "reference";
  }
};

template <class L>
using ShapeOf = std::remove_cvref_t<decltype(std::declval<L>().shape())>;

/// Selects the implementation by `L`, since overload resolution on `axes` cannot.
template <class L>
Result<Dims> get_inverse_permutation(const Dims& axes) {
  return std::is_same_v<L, Layout> ? inverse_permutation(axes)
                                   : reference::inverse_permutation(axes);
}

}  // namespace stridewise::properties

/// Declares a suite for `TYPED_TEST(Suite, Name)`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define STRIDEWISE_SUITE(Suite)                                      \
  template <class L>                                                 \
  using Suite = ::testing::Test;                                     \
  TYPED_TEST_SUITE(Suite, ::stridewise::properties::Implementations, \
                   ::stridewise::properties::ImplementationName)
// NOLINTEND(bugprone-macro-parentheses)
