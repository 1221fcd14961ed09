// Queries on a layout.

#include <algorithm>
#include <vector>

#include "tests/layout/examples.hpp"

namespace stridewise::examples {
namespace {

STRIDEWISE_SUITE(Queries);

struct QueryExample {
  Fields layout;
  std::int64_t required_size;
  /// Those of C (contiguous), F (contiguous), D (dense) and S (strides descend) that hold.
  std::string_view flags;
  Dims memory_order;
};

const std::vector<QueryExample> query_examples{
    {{{}, {}, 4}, 5, "CFDS", {}},
    {{{2, 3}, {3, 1}}, 6, "CDS", {0, 1}},
    {{{2, 3}, {3, 1}, 10}, 16, "CDS", {0, 1}},
    {{{2, 3}, {1, 2}}, 6, "FD", {1, 0}},
    {{{2, 3, 4}, {12, 1, 3}}, 24, "D", {0, 2, 1}},
    {{{2, 3}, {-3, 1}, 3}, 6, "DS", {0, 1}},
    {{{3}, {-1}, 2}, 3, "DS", {0}},
    {{{256, 256}, {512, 1}}, 130816, "S", {0, 1}},
    {{{4, 3}, {0, 1}}, 3, "", {1, 0}},
    {{{2, 2}, {1, 1}}, 3, "S", {0, 1}},
    // The element count equals the size of the address range, yet there are gaps and duplicates.
    {{{2, 2, 2}, {3, 3, 1}}, 8, "S", {0, 1, 2}},
    {{{1, 3, 1}, {min_int64, 1, max_int64}}, 3, "CFDS", {0, 1, 2}},
    {{{2, 1, 3}, {1, 99, 2}}, 6, "FD", {2, 1, 0}},
    {{{2, 0, 3}, {1, min_int64, 7}, -5}, 0, "CFDS", {0, 1, 2}},
    {{{2}, {two_62}}, two_62 + 1, "S", {0}},
    {{{max_int64}, {1}}, max_int64, "CFDS", {0}},
    {{{two_31, two_31}, {1, two_31}}, two_62, "FD", {1, 0}},
};

template <class L>
std::string get_flags(const L& layout) {
  return std::string(layout.is_c_contiguous() ? "C" : "") + (layout.is_f_contiguous() ? "F" : "") +
         (layout.is_dense() ? "D" : "") + (layout.strides_descend() ? "S" : "");
}

TYPED_TEST(Queries, StorageFlagsAndMemoryOrder) {
  for (const QueryExample& expected : query_examples) {
    SCOPED_TRACE(expected.layout.format_fields());
    const TypeParam layout = expected.layout.as<TypeParam>().value();
    EXPECT_EQ(layout.required_size(), expected.required_size);
    EXPECT_EQ(get_flags(layout), expected.flags);
    EXPECT_EQ(to_canonical_string(layout.memory_order()),
              to_canonical_string(expected.memory_order));
  }
}

TYPED_TEST(Queries, Bounds) {
  const TypeParam layout = TypeParam::strided({2, 3}, {-10, 2}, 13).value();
  EXPECT_EQ(layout.lowest_address().value(), 3);
  EXPECT_EQ(layout.highest_address().value(), 17);
  expect_result(layout.check_fits(18), "ok", "exact");
  expect_result(layout.check_fits(17),
                "out_of_bounds: layout: needs storage for 18 elements, but has 17", "short");

  const TypeParam none = TypeParam::strided({0}, {1}, 13).value();
  EXPECT_FALSE(none.lowest_address() || none.highest_address());
  expect_result(none.check_fits(0), "ok", "empty");
  expect_result(none.check_fits(-1), "bad_argument", "negative");
}

TYPED_TEST(Queries, AxesAndAddresses) {
  const TypeParam layout = TypeParam::strided({2, 3}, {-10, 2}, 13).value();
  expect_result(layout.extent(-2), "2", "extent");
  expect_result(layout.extent(min_int64), "bad_axis", "extent");
  expect_result(layout.stride(-1), "2", "stride");
  expect_result(layout.stride(2), "bad_axis: stride: axis 2 is out of range for rank 2", "stride");

  const std::vector<std::pair<Dims, std::string_view>> addresses{
      {{1, 2}, "7"},
      {{-2, -1}, "17"},
      {{9}, "bad_rank"},
      {{0, 3}, "out_of_bounds: address: index 3 is out of range for axis 1 of extent 3"},
      {{-3, 0}, "out_of_bounds"},
      {{min_int64, max_int64}, "out_of_bounds"}};
  for (const auto& [index, expected] : addresses) {
    expect_result(layout.address(index), expected, to_canonical_string(index));
  }
  expect_result(TypeParam::row_major({max_int64})->address({-1}), "9223372036854775806", "last");
  // The unused stride of the first axis must not be multiplied before the second is checked.
  expect_result(TypeParam::strided({3, 0}, {max_int64, 1})->address({2, 0}), "out_of_bounds",
                "empty");
}

TEST(Addresses, ComeInRowMajorOrder) {
  const std::vector<std::int64_t> expected{13, 15, 17, 3, 5, 7};
  EXPECT_TRUE(std::ranges::equal(Layout::strided({2, 3}, {-10, 2}, 13)->addresses(), expected));
  EXPECT_EQ(reference::Layout::strided({2, 3}, {-10, 2}, 13)->addresses().value(), expected);
}

TEST(Addresses, AreLazyInTheOptimizedCodeAndLimitedInTheReference) {
  const AddressRange range = Layout::row_major({max_int64})->addresses();
  EXPECT_EQ(range.size(), max_int64);
  EXPECT_EQ(*std::next(range.begin(), 3), 3);
  expect_result(reference::Layout::row_major({reference::max_listed + 1})->addresses(), "overflow",
                "too many");
}

}  // namespace
}  // namespace stridewise::examples
