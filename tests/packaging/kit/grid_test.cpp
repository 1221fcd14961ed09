#include "grid.hpp"

#include <stridewise/oracle/gtest.hpp>

using stridewise::oracle::conforms;
using stridewise::oracle::make_subject;

TEST(Grid, Conforms) { EXPECT_TRUE(conforms(*make_subject<Grid<true>>(), {.cases = 2000})); }

TEST(Grid, DetectsMissingOffsetUpdate) {
  EXPECT_EQ(get_exit_status(check(*make_subject<Grid<false>>(), {.cases = 2000})), 1);
}
