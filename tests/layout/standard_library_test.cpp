// How the library's types work with std::format, std::expected and std::mdspan.

#include <gtest/gtest.h>

#include <array>
#include <format>
#include <numeric>
#include <vector>

#include "stridewise/mdspan.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise {
namespace {

TEST(Format, PrintsTheNotation) {
  const Layout layout = Layout::row_major({2, 3}).value();
  EXPECT_EQ(std::format("{} {:>7}", layout, layout.shape()), "(2,3):(3,1)+0   (2,3)");
  EXPECT_EQ(std::format("{}", reference::Layout::row_major({2, 3}).value()), "(2,3):(3,1)+0");
  EXPECT_EQ(std::format("{}", (layout | flip(2)).error()),
            "bad_axis: flip: axis 2 is out of range for rank 2");
}

TEST(Result, ValueThrowsTheErrorWithItsMessage) {
  try {
    (Layout() | flip(0)).value();
    FAIL() << "value() returned";
  } catch (const std::bad_expected_access<Error>& exception) {
    EXPECT_EQ(exception.error().code, ErrorCode::bad_axis);
    EXPECT_STREQ(exception.what(), "bad_axis: flip: axis 0 is out of range for rank 0");
  }
}

TEST(Mdspan, GivesTheLayoutOfEachMapping) {
  using Extents = std::extents<int, 2, std::dynamic_extent>;
  const auto to_text = [](const auto& view) { return to_string(layout_of(view).value()); };
  EXPECT_EQ(to_text(std::layout_right::mapping(Extents(3))), "(2,3):(3,1)+0");
  EXPECT_EQ(to_text(std::layout_left::mapping(Extents(3))), "(2,3):(1,2)+0");
  EXPECT_EQ(to_text(std::layout_stride::mapping(Extents(3), std::array{20, 2})), "(2,3):(20,2)+0");
  EXPECT_TRUE(layout_of(std::layout_right::mapping(Extents(0))).value().is_empty());
  int scalar = 0;
  EXPECT_EQ(to_text(std::mdspan<int, std::extents<int>>(&scalar)), "():()+0");
  const std::layout_right::mapping huge(std::dextents<std::uint64_t, 1>(UINT64_MAX));
  EXPECT_EQ(layout_of(huge).error().code, ErrorCode::overflow);
}

TEST(Mdspan, AddressesTheElementsOfTheLayout) {
  std::array<int, 24> storage = {};
  std::ranges::iota(storage, 0);
  const Layout layout = Layout::strided({2, 1, 3}, {1, -7, 4}, 5).value();
  const auto view = to_mdspan<3>(std::span(storage), layout).value();
  EXPECT_EQ((view[1, 0, 2]), 14);
  EXPECT_EQ(to_string(layout_of(view).value()), "(2,1,3):(1,1,4)+0");
  EXPECT_EQ(to_mdspan<0>(std::span(storage), Layout::strided({}, {}, 7).value()).value()[], 7);
  EXPECT_TRUE(to_mdspan<2>(std::span(storage), Layout::strided({0, 3}, {-1, 0}, -9).value())
                  .value()
                  .empty());
}

TEST(Mdspan, RejectsWhatLayoutStrideForbids) {
  std::vector<int> storage(300);
  const auto get_code = [&](const Dims& extents, const Dims& strides, std::int64_t offset = 0) {
    using Extents = std::extents<std::int8_t, std::dynamic_extent, 3>;
    const auto view =
        to_mdspan<Extents>(std::span(storage), Layout::strided(extents, strides, offset).value());
    return view ? "ok" : to_string(view.error().code);
  };
  EXPECT_EQ(get_code({2, 3}, {6, 2}), "ok");
  EXPECT_EQ(get_code({2, 3}, {-3, 1}, 3), "needs_copy");
  EXPECT_EQ(get_code({2, 3}, {0, 1}), "needs_copy");
  EXPECT_EQ(get_code({2, 3}, {1, 1}), "needs_copy");
  EXPECT_EQ(get_code({2, 3}, {5, 2}), "needs_copy");
  EXPECT_EQ(get_code({3}, {1}), "bad_rank");
  EXPECT_EQ(get_code({2, 4}, {4, 1}), "shape_mismatch");
  EXPECT_EQ(get_code({2, 3}, {124, 1}), "ok");
  EXPECT_EQ(get_code({2, 3}, {125, 1}), "overflow");
  EXPECT_EQ(get_code({2, 3}, {3, 1}, 295), "out_of_bounds");
}

TEST(Mdspan, CopiesBetweenMappings) {
  std::array source = {1, 2, 3, 4, 5, 6};
  std::array<int, 6> destination = {};
  using ColumnMajor = std::mdspan<int, std::dextents<int, 2>, std::layout_left>;
  EXPECT_TRUE(
      copy(ColumnMajor(destination.data(), 2, 3), std::mdspan(std::as_const(source).data(), 2, 3)));
  EXPECT_EQ(destination, (std::array{1, 4, 2, 5, 3, 6}));
  EXPECT_TRUE(copy(ColumnMajor(source.data(), 2, 3), std::mdspan(source.data(), 2, 3)));
  EXPECT_EQ(source, destination);
  EXPECT_EQ(
      copy(ColumnMajor(destination.data(), 3, 2), std::mdspan(source.data(), 2, 3)).error().code,
      ErrorCode::shape_mismatch);
}

}  // namespace
}  // namespace stridewise
