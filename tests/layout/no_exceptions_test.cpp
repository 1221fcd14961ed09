// Compiled with -fno-exceptions.

#include <gtest/gtest.h>

#include "stridewise/layout.hpp"

namespace stridewise {
namespace {

TEST(ResultDeathTest, ValueAbortsWithTheMessage) {
  EXPECT_DEATH((Layout() | flip(0)).value(), "bad_axis: flip: axis 0 is out of range for rank 0");
  EXPECT_DEATH(Layout().check_fits(0).value(), "out_of_bounds");
}

}  // namespace
}  // namespace stridewise
