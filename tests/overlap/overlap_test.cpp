#include "stridewise/overlap.hpp"

#include "properties/overlap/checks.hpp"
#include "stridewise/reference/overlap.hpp"
#include "tests/layout/examples.hpp"

namespace stridewise::examples {
namespace {

using properties::overlap::query_overlap;
using enum Answer;

STRIDEWISE_SUITE(OverlapExamples);

TYPED_TEST(OverlapExamples, TwoLayouts) {
  const auto overlap = [](const Fields& a, std::int64_t m, const Fields& b, std::int64_t n) {
    return find_overlap(a.as<TypeParam>().value(), m, b.as<TypeParam>().value(), n);
  };
  const Fields even = {{50}, {2}};
  const Fields odd = {{50}, {2}, 1};
  EXPECT_EQ(overlap(even, 4, odd, 4).value().answer, no);
  EXPECT_EQ(overlap(even, 4, odd, 2).value().answer, yes);
  EXPECT_EQ(overlap(even, 4, {{25}, {8}, 4}, 1).value().answer, no);
  EXPECT_EQ(overlap(even, 4, {{0}, {1}}, 4).value().answer, no);
  EXPECT_EQ(overlap({{4, 4}, {8, 1}}, 8, {{4, 4}, {8, 1}, 4}, 8).value().answer, no);

  // Only byte 11: the last of an item of 3 bytes, and the first of the other layout's last item.
  const Overlap touching = overlap({{2}, {3}}, 3, {{3}, {-2}, 15}, 1).value();
  EXPECT_EQ(touching.answer, yes);
  EXPECT_EQ(to_string(touching.first) + to_string(touching.second), "(1)(2)");

  const Fields ends = {{2}, {max_int64 - 1}};
  EXPECT_EQ(overlap(ends, 1, {{2}, {max_int64 - 2}, 1}, 1).value().answer, yes);
  EXPECT_EQ(overlap(ends, 1, {{2}, {max_int64 - 3}, 1}, 1).value().answer, no);
  EXPECT_EQ(overlap(ends, 2, odd, 1).error().code, ErrorCode::overflow);
  EXPECT_EQ(overlap(ends, 2, odd, 0).error().code, ErrorCode::bad_argument);
}

TYPED_TEST(OverlapExamples, OneLayout) {
  const auto self_overlap = [](const Fields& fields) {
    return find_self_overlap(fields.as<TypeParam>().value()).answer;
  };
  EXPECT_EQ(self_overlap({{4, 4}, {3, 4}}), no);
  EXPECT_EQ(self_overlap({{5, 4}, {3, 4}}), yes);
  EXPECT_EQ(self_overlap({{2, 2, 10}, {11, 10, 1}}), yes);
  EXPECT_EQ(self_overlap({{2, 3}, {0, 1}}), yes);
  EXPECT_EQ(self_overlap({{1, 3}, {0, 1}}), no);
  EXPECT_EQ(self_overlap({{2, 0}, {0, 0}}), no);
  EXPECT_EQ(self_overlap({{}, {}}), no);
}

TYPED_TEST(OverlapExamples, TheIndexOfAnAddress) {
  const TypeParam layout = TypeParam::strided({4, 4}, {3, -4}, 12).value();
  EXPECT_EQ(to_string(find_index(layout, 10).index), "(2,2)");
  for (const std::int64_t address : Dims{min_int64, -1, 1, 5, 22, max_int64}) {
    EXPECT_EQ(find_index(layout, address).answer, no) << address;
  }
}

TYPED_TEST(OverlapExamples, ZeroBudgetLeavesHardQueryUndecided) {
  const TypeParam layout = TypeParam::strided({9, 9, 9}, {1009, 1103, 1301}).value();
  EXPECT_EQ(find_self_overlap(layout, {0}).answer, undecided);
  EXPECT_EQ(find_self_overlap(layout, {min_int64}).answer, undecided);
  EXPECT_EQ(find_self_overlap(layout, {max_int64}).answer, no);
}

TEST(LargeOverlap, TheHardPairOfNumPysManual) {
  const Layout a = Layout::strided({1049, 1049, 1049}, {36674, 61119, 85569}).value();
  const Layout b = Layout::strided({1049, 1049, 1}, {12223, 12224, 1}, 64023025).value();
  EXPECT_EQ(query_overlap({a, 1, b, 1}, {10000}), no);
}

TEST(LargeOverlap, ACallbackStopsTheSearch) {
  oracle::SeededChoiceSource choices(1);
  Dims strides;
  for (int axis = 0; axis < 60; ++axis)
    strides.push_back(choices.next_in_range(two_62 / 128, two_62 / 64));
  const Layout layout = Layout::strided(Dims(60, 2), strides).value();
  int call_count = 0;
  const std::function<bool()> should_stop = [&] { return ++call_count == 3; };
  EXPECT_EQ(find_index(layout, layout.required_size() / 2, {max_int64, &should_stop}).answer,
            undecided);
  EXPECT_EQ(call_count, 3);
}

TEST(LargeOverlap, SlicesOfOneArrayTakeAFewSteps) {
  const Layout array = Layout::row_major({1 << 20, 1 << 20, 1 << 20}).value();
  const auto part = [&](const IndexItems& items) { return (array | index(items)).value(); };
  const Layout even = part({Range{}, Range{0, {}, 2}});
  EXPECT_EQ(query_overlap({even, 4, part({Range{}, Range{1, {}, 2}}), 4}, {20}), no);
  EXPECT_EQ(query_overlap({even, 4, part({Range{}, Range{1, {}, 3}}), 4}, {20}), yes);
  EXPECT_EQ(query_overlap({part({ellipsis, Range{0, 9}}), 4, part({ellipsis, Range{9}}), 4}, {20}),
            no);
  EXPECT_EQ(query_overlap(even, WorkBudget{0}), no);
}

}  // namespace
}  // namespace stridewise::examples
