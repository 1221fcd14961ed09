#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <sstream>
#include <vector>

#include "properties/copy/copy_case.hpp"
#include "stridewise/copy.hpp"

namespace stridewise::properties {
namespace {

Layout make_strided(const Dims& extents, const Dims& strides, std::int64_t offset = 0) {
  return Layout::strided(extents, strides, offset).value();
}

std::string format_result(const auto& result) { return result ? "ok" : to_string(result.error()); }

std::string describe_plan(const Layout& source, std::int64_t item_size) {
  const Layout dense = Layout::row_major(source.extents()).value();
  return (std::ostringstream() << CopyPlan::of(dense, source, item_size).value()).str();
}

TEST(Interface, CopiesTypedSpans) {
  const std::array from = {1, 2, 3, 4, 5, 6};
  std::array<int, 6> to = {};
  EXPECT_TRUE(
      copy(std::span(to), make_strided({3, 2}, {2, 1}), from, make_strided({3, 2}, {1, 3})));
  EXPECT_EQ(to, (std::array{1, 4, 2, 5, 3, 6}));
}

TEST(Interface, EmptyCopyNeedsNoBuffers) {
  const Layout empty = make_strided({0, 3}, {INT64_MIN, INT64_MAX}, -1);
  EXPECT_TRUE(copy({}, empty, {}, empty, 8));
  const CopyPlan plan = CopyPlan::of(empty, empty, 8).value();
  EXPECT_TRUE(plan.run({}, {}));
  EXPECT_TRUE(plan.run_part({}, {}, {1, 2}));
  EXPECT_EQ(to_string(plan), "nothing to copy");
}

TEST(Interface, PlanValidatesBuffersAndParts) {
  const CopyPlan plan = CopyPlan::of(make_strided({4}, {1}), make_strided({4}, {2}, 1), 2).value();
  EXPECT_EQ(plan.destination_bytes(), 8);
  EXPECT_EQ(plan.source_bytes(), 16);
  std::array<std::byte, 24> memory = {};
  const auto to = std::span(memory).first(8);
  const auto from = std::span(memory).last(16);
  EXPECT_EQ(format_result(plan.run(to, from)), "ok");
  EXPECT_EQ(plan.run(to.first(7), from).error().code, ErrorCode::out_of_bounds);
  EXPECT_EQ(plan.run(to, from.first(15)).error().code, ErrorCode::out_of_bounds);
  EXPECT_EQ(plan.run_part(to, from.first(15), {0, 2}).error().code, ErrorCode::out_of_bounds);
  EXPECT_EQ(format_result(plan.run_part(to, from, {2, 2})),
            "bad_argument: copy: there is no part 2 among 2");
  EXPECT_FALSE(plan.run_part(to, from, {-1, 2}));
  EXPECT_FALSE(plan.run_part(to, from, {0, 0}));
  EXPECT_EQ(format_result(plan.run_part(to, from, {INT64_MAX - 1, INT64_MAX})), "ok");
  EXPECT_EQ(format_result(plan.run_part(to, memory, {0, 2})),
            "bad_argument: copy: the buffers overlap, so the plan cannot run in parts");
}

TEST(Interface, PartsAreDisjointAndAboutEqual) {
  const Layout source = make_strided({120, 90}, {1, 120});
  const CopyPlan plan = CopyPlan::of(make_strided({120, 90}, {90, 1}), source, 1).value();
  const std::vector from(120 * 90, std::byte{1});
  for (const std::int64_t count : {2, 3, 7, 16}) {
    std::int64_t total = 0;
    for (std::int64_t index = 0; index < count; ++index) {
      std::vector<std::byte> to(from.size());
      EXPECT_TRUE(plan.run_part(to, from, {index, count}));
      const std::int64_t written = std::ranges::count(to, std::byte{1});
      EXPECT_NEAR(static_cast<double>(written * count), 120 * 90, 0.15 * 120 * 90);
      total += written;
    }
    EXPECT_EQ(total, 120 * 90);
  }
}

TEST(Interface, AcceptsInterleavedDestinationAxes) {
  std::vector<int> from(40);
  std::iota(from.begin(), from.end(), 1);
  for (const bool use_solver : {true, false}) {
    std::vector<int> to(40);
    const auto copy_ints = [&](const Layout& destination, const Layout& source) {
      return copy_internal::copy(std::as_writable_bytes(std::span(to)), destination,
                                 std::as_bytes(std::span(from)), source, sizeof(int), {},
                                 {.use_solver = use_solver});
    };
    EXPECT_TRUE(copy_ints(make_strided({4, 4}, {3, 4}), make_strided({4, 4}, {4, 1})));
    EXPECT_EQ(to[3 * 2 + 4 * 3], 12);
    const Layout self_overlapping = make_strided({2, 2, 5}, {11, 10, 1});
    EXPECT_EQ(copy_ints(self_overlapping, self_overlapping).error().code, ErrorCode::self_overlap);
  }
}

TEST(Plans, DropReverseMergeAndFoldAxes) {
  EXPECT_EQ(describe_plan(make_strided({2, 1, 3}, {3, 77, 1}), 4), "items of 24 bytes: one run");
  EXPECT_EQ(describe_plan(make_strided({2, 3, 5}, {24, 8, 1}), 4),
            "items of 20 bytes: move (6):(32)->(20)");
  const Layout reversed = make_strided({5, 6}, {-6, -1}, 29);
  EXPECT_EQ(to_string(CopyPlan::of(reversed, reversed, 2).value()), "items of 60 bytes: one run");
}

TEST(Plans, DescriptionNamesTheStrategy) {
  const auto expect_keyword = [](const Layout& source, std::int64_t item_size,
                                 const char* keyword) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, keyword, describe_plan(source, item_size));
  };
  expect_keyword(make_strided({96, 96}, {1, 96}), 4, "transpose");
  expect_keyword(make_strided({4096, 4096}, {1, 4096}), 4, "streaming");
  expect_keyword(make_strided({1000, 1000, 3}, {3, 3000, 1}), 1, "spread and transpose");
  expect_keyword(make_strided({3, 100'000}, {1, 3}), 1, "shuffle");
  expect_keyword(make_strided({1000, 1000}, {1, 0}), 2, "fill");
}

}  // namespace
}  // namespace stridewise::properties
