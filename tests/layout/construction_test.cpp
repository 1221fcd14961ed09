// Shapes, explicit strides, orders, and the functions of several layouts.

#include <sstream>
#include <unordered_set>
#include <vector>

#include "tests/layout/examples.hpp"

namespace stridewise::examples {
namespace {

using properties::ShapeOf;

STRIDEWISE_SUITE(Construction);

const std::vector<std::pair<Fields, std::string_view>> explicit_layouts{
    {{{}, {}, 7}, "():()+7"},
    {{{2, 3}, {-3, 1}, 3}, "(2,3):(-3,1)+3"},
    {{{2}, {two_62}}, "(2):(4611686018427387904)+0"},
    {{{2}, {max_int64 - 1}}, "(2):(9223372036854775806)+0"},
    {{{2}, {1 - max_int64}, max_int64 - 1}, "(2):(-9223372036854775806)+9223372036854775806"},
    {{{max_int64}, {1}}, "(9223372036854775807):(1)+0"},
    {{{1, 2}, {min_int64, 1}}, "(1,2):(_,1)+0"},
    {{{0, 2}, {min_int64, max_int64}, min_int64}, "(0,2)"},
    {{{max_int64, 0}, {max_int64, max_int64}}, "(9223372036854775807,0)"},
    {{{2, 3}, {1}}, "bad_rank: layout: 1 strides given for rank 2"},
    {make_unit_fields(65), "bad_rank: layout: rank 65 is above the limit of 64"},
    {{{2, -3}, {1, 1}}, "bad_argument: layout: axis 1 of (2,-3) has a negative extent"},
    {{{two_32, two_31}, {0, 0}},
     "overflow: layout: the non-zero extents of (4294967296,2147483648) multiply to more than "
     "2^63-1"},
    {{{two_32, 0, two_32}, {0, 0, 0}}, "overflow"},
    {{{2}, {max_int64}}, "overflow: layout: shape (2) would reach an address above 2^63-2"},
    {{{}, {}, max_int64}, "overflow"},
    {{{5}, {two_62}}, "overflow"},
    {{{2, 2, 2, 2}, {two_62, two_62, two_62, two_62}}, "overflow"},
    {{{2}, {-1}}, "out_of_bounds: layout: (2):(-1)+0 reaches an address below 0"},
    {{{}, {}, -1}, "out_of_bounds"},
    {{{2}, {min_int64}, max_int64 - 1}, "out_of_bounds"},
    {{{5}, {-two_62}}, "out_of_bounds"},
    // The first code in ErrorCode's order wins.
    {{{-1}, {}}, "bad_rank"},
    {{{max_int64, max_int64, -1}, {0, 0, 0}}, "bad_argument"},
    {{{2, 2}, {max_int64, -1}}, "overflow"},
    {{{3}, {two_62}, min_int64}, "out_of_bounds"},
    {{{5}, {two_62}, min_int64}, "overflow"},
};

TYPED_TEST(Construction, ExplicitStrides) {
  for (const auto& [fields, expected] : explicit_layouts) {
    expect_result(fields.template as<TypeParam>(), expected, fields.format_fields());
  }
  EXPECT_EQ(make_unit_fields(64).as<TypeParam>()->rank(), 64);
  EXPECT_EQ(to_canonical_string(TypeParam()), "():()+0");
}

struct OrderExample {
  Dims extents;
  Order order;
  std::string_view expected;
};

const std::vector<OrderExample> ordered_layouts{
    {{2, 3, 4}, {}, "(2,3,4):(12,4,1)+0"},
    {{2, 3, 4}, order::ColumnMajor{}, "(2,3,4):(1,2,6)+0"},
    {{2, 3, 4}, order::BatchedColumnMajor{}, "(2,3,4):(12,1,3)+0"},
    {{5}, order::BatchedColumnMajor{}, "(5):(1)+0"},
    {{2, 3, 4}, order::AxisOrder{{1, -1, 0}}, "(2,3,4):(1,8,2)+0"},
    {{2, 3, 4, 5}, order::ChannelsLast{}, "(2,3,4,5):(60,1,15,3)+0"},
    {{2, 3}, order::Strides{{-5, 1}}, "(2,3):(-5,1)+5"},
    {{2}, order::Strides{{1 - max_int64}}, "(2):(-9223372036854775806)+9223372036854775806"},
    {{2, 3, 4}, order::PaddedRows{8}, "(2,3,4):(24,8,1)+0"},
    {{4}, order::PaddedRows{4}, "(4):(1)+0"},
    {{}, order::PaddedRows{1}, "():()+0"},
    {{1, 1, 3}, order::PaddedRows{max_int64}, "(1,1,3):(_,_,1)+0"},
    {{1, 2, 1}, order::PaddedRows{two_62}, "(1,2,1):(_,4611686018427387904,_)+0"},
    {{3, 0, 3}, order::PaddedRows{max_int64}, "(3,0,3)"},
    {{2, 3}, order::ChannelsLast{}, "bad_rank"},
    {{2, 3}, order::AxisOrder{{0}}, "bad_rank"},
    {{2, 3}, order::Strides{{1}}, "bad_rank"},
    {Dims(65, 1), order::PaddedRows{-1}, "bad_rank"},
    {{2, -3}, order::AxisOrder{{0, -2}}, "bad_axis: layout: axis 0 is named twice"},
    {{2, 3}, order::PaddedRows{-1}, "bad_argument"},
    {{-2, 3}, order::PaddedRows{2}, "bad_argument"},
    {{2, 3}, order::PaddedRows{2}, "shape_mismatch: layout: rows of 3 do not fit a pitch of 2"},
    {{}, order::PaddedRows{0}, "shape_mismatch"},
    {{max_int64, 3}, order::PaddedRows{2}, "shape_mismatch"},
    {{2, 1}, order::PaddedRows{max_int64}, "overflow"},
    {{2, 4, 1}, order::PaddedRows{two_62}, "overflow"},
    {{2}, order::Strides{{min_int64}}, "overflow"},
    {{two_32, two_31}, order::ColumnMajor{}, "overflow"},
};

TYPED_TEST(Construction, Orders) {
  for (const auto& [extents, order, expected] : ordered_layouts) {
    expect_result(TypeParam::of(extents, order), expected,
                  to_string(extents) + properties::to_string(order));
  }
  expect_result(TypeParam::row_major({2, 3}), "(2,3):(3,1)+0", "row_major");
  expect_result(TypeParam::column_major({2, 3}), "(2,3):(1,2)+0", "column_major");
  EXPECT_EQ(to_string(*TypeParam::row_major({2, 0, 3})), "(2,0,3):(3,3,1)+0");
}

TYPED_TEST(Construction, Shapes) {
  using S = ShapeOf<TypeParam>;
  const S shape = S::of({2, 3, 4}).value();
  EXPECT_EQ(shape.rank(), 3);
  EXPECT_EQ(shape.element_count(), 24);
  EXPECT_FALSE(shape.is_scalar() || shape.is_empty());
  expect_result(shape.extent(-1), "4", "extent");
  expect_result(shape.extent(3), "bad_axis: extent: axis 3 is out of range for rank 3", "extent");
  EXPECT_TRUE(S().is_scalar());
  EXPECT_FALSE(S().is_empty());
  EXPECT_EQ(S().element_count(), 1);
  EXPECT_TRUE(S::of({max_int64, 0})->is_empty());
  EXPECT_EQ(S::of({max_int64, 0})->element_count(), 0);
  expect_result(S::of(Dims(65, -1)), "bad_rank", "rank 65");
  expect_result(S::of({max_int64, 2, -1}), "bad_argument", "negative");
  expect_result(S::of({max_int64, 0, 2}), "overflow", "too large");
}

const std::vector<std::pair<std::vector<Dims>, std::string_view>> broadcast_shapes{
    {{}, "()"},
    {{{2, 1, 4}, {3, 1}, {1}}, "(2,3,4)"},
    {{{1}, {0}}, "(0)"},
    {{{2}, {0}}, "shape_mismatch"},
    {{{2, 3}, {2, 4}},
     "shape_mismatch: cannot broadcast (2,3) with (2,4): axis -1 has extents 3 and 4"},
    {{{two_32, 1}, {two_31}}, "overflow"},
    {{{0, two_32, 1}, {two_31}}, "overflow"},
    {{{two_32, 1}, {two_31}, {3}}, "shape_mismatch"},
};

TYPED_TEST(Construction, BroadcastOfShapes) {
  for (const auto& [lists, expected] : broadcast_shapes) {
    std::vector<ShapeOf<TypeParam>> shapes;
    for (const Dims& extents : lists) shapes.push_back(ShapeOf<TypeParam>::of(extents).value());
    expect_result(broadcast(shapes), expected, to_canonical_string(lists));
    if (shapes.size() == 2) expect_result(broadcast(shapes[0], shapes[1]), expected, "of two");
  }
}

struct MultiLayoutExample {
  std::vector<Fields> layouts;
  std::string_view broadcast;
  std::string_view coalesced;
};

const std::vector<MultiLayoutExample> several_layouts{
    {{}, "", ""},
    {{{{2, 1, 4}, {4, 4, 1}}, {{3, 1}, {1, 1}}, {{1}, {1}}},
     "(2,3,4):(4,0,1)+0 (2,3,4):(0,1,0)+0 (2,3,4):(0,0,0)+0",
     "shape_mismatch: coalesce: shapes (2,1,4) and (3,1) differ"},
    {{{{2, 3, 4}, {12, 4, 1}}, {{2, 3, 4}, {15, 5, 1}, 2}},
     "(2,3,4):(12,4,1)+0 (2,3,4):(15,5,1)+2",
     "(6,4):(4,1)+0 (6,4):(5,1)+2"},
    {{{{2, 0}, {1, 1}}, {{2, 0}, {5, 7}}}, "(2,0) (2,0)", "(0) (0)"},
    {{{{1}, {9}, 3}, {{1}, {1}}}, "(1):(_)+3 (1):(_)+0", "():()+3 ():()+0"},
    {{{{2}, {1}}, {{3}, {1}}}, "shape_mismatch", "shape_mismatch"},
    {{{{two_32, 1}, {1, 1}}, {{two_31}, {1}}}, "overflow", "shape_mismatch"},
};

TYPED_TEST(Construction, BroadcastAndCoalesceOfLayoutLists) {
  for (const MultiLayoutExample& example : several_layouts) {
    std::vector<TypeParam> layouts;
    layouts.reserve(example.layouts.size());
    for (const Fields& fields : example.layouts) layouts.push_back(fields.as<TypeParam>().value());
    expect_result(broadcast(layouts), example.broadcast,
                  "broadcast " + to_canonical_string(layouts));
    expect_result(coalesce(layouts), example.coalesced, "coalesce " + to_canonical_string(layouts));
  }
}

TYPED_TEST(Construction, InverseOfAPermutation) {
  const std::vector<std::pair<Dims, std::string_view>> inverses{
      {{}, "()"},           {{2, 0, 1}, "(1,2,0)"}, {{-1, -3, -2}, "(1,2,0)"},
      {{0, 2}, "bad_axis"}, {{1, -1}, "bad_axis"},  {Dims(65), "bad_rank"}};
  for (const auto& [axes, expected] : inverses) {
    expect_result(properties::get_inverse_permutation<TypeParam>(axes), expected,
                  to_canonical_string(axes));
  }
}

TYPED_TEST(Construction, MovedFromLayoutIsScalar) {
  const TypeParam original =
      TypeParam::strided({0, 1, 1, 1, 1, 1, 1, 1, 1}, Dims(9, 1), -5).value();
  std::vector<TypeParam> sources(2, original);
  TypeParam moved_to = std::move(sources[0]);
  EXPECT_EQ(moved_to, original);
  moved_to = std::move(sources[1]);
  EXPECT_EQ(moved_to, original);
  EXPECT_EQ(sources, std::vector<TypeParam>(2));
}

TYPED_TEST(Construction, EqualityHashingAndPrinting) {
  const TypeParam layout = TypeParam::strided({1, 3}, {7, -1}, 2).value();
  const TypeParam other_unit_stride = TypeParam::strided({1, 3}, {8, -1}, 2).value();
  const TypeParam other_offset = TypeParam::strided({1, 3}, {7, -1}, 3).value();
  const TypeParam other_shape = TypeParam::strided({1, 2}, {7, -1}, 2).value();
  EXPECT_TRUE(layout != other_unit_stride && equivalent(layout, other_unit_stride));
  EXPECT_FALSE(equivalent(layout, other_offset) || equivalent(layout, other_shape));

  std::unordered_set<std::size_t> layout_hashes;
  std::unordered_set<std::size_t> shape_hashes;
  for (const TypeParam& each : {layout, layout, other_unit_stride, other_offset, other_shape}) {
    layout_hashes.insert(std::hash<TypeParam>()(each));
    shape_hashes.insert(std::hash<ShapeOf<TypeParam>>()(each.shape()));
  }
  EXPECT_EQ(layout_hashes.size(), 4);
  EXPECT_EQ(shape_hashes.size(), 2);

  std::ostringstream out;
  out << layout << ' ' << layout.shape() << ' ' << TypeParam();
  EXPECT_EQ(out.str(), "(1,3):(7,-1)+2 (1,3) ():()+0");
}

}  // namespace
}  // namespace stridewise::examples
