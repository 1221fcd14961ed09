// The optimized layout allocates nothing up to rank 8.

#include <numeric>
#include <vector>

#include "properties/harness/law.hpp"
#include "stridewise/copy.hpp"
#include "stridewise/oracle/generate.hpp"
#include "stridewise/overlap.hpp"
#include "tests/allocation/allocator.hpp"

namespace stridewise::properties {
namespace {

bool allocates(const auto& call) {
  const std::size_t before = allocation_count;
  [[maybe_unused]] const auto result = call();
  return allocation_count != before;
}

TEST(Allocation, IsDetectedAtRank9) {
  const Layout layout = Layout::row_major(Dims(8, 2)).value();
  EXPECT_TRUE(allocates([&] { return layout | unsqueeze(0); }));
}

TEST(Allocation, NoneInAnyOperationUpToRank8) {
  const auto law = [](ChoiceSource& choices) {
    const oracle::Scale scale = choices.pick({oracle::Scale::small, oracle::Scale::any});
    const reference::Layout reference_layout = oracle::generate_layout(choices, scale);
    const Operation operation = oracle::generate_operation(choices, reference_layout, scale);
    const auto expected = reference_layout | operation;
    if (reference_layout.rank() > 8 || !expected || expected->rank() > 8) return;
    log_value("step", to_string(reference_layout) + to_string(operation));
    require(!allocates([&] {
      return Layout::strided(reference_layout.extents(), reference_layout.strides(),
                             reference_layout.offset()) |
             operation;
    }),
            "an operation allocates nothing");
  };
  for_all(law, 20000);
}

TEST(Allocation, NoneInOrdersAndQueriesAtRank8) {
  const Dims extents = {2, 3, 1, 2, 4, 2, 3, 2};
  const Dims axes = {7, 0, 6, 1, 5, 2, 4, 3};
  for (const Order& order : {Order(), Order(order::ColumnMajor{}), Order(order::AxisOrder{axes}),
                             Order(order::ChannelsLast{}), Order(order::Strides{axes}),
                             Order(order::PaddedRows{9}), Order(order::BatchedColumnMajor{})}) {
    EXPECT_FALSE(allocates([&] {
      const Layout layout = Layout::of(extents, order).value();
      const AddressRange addresses = layout.addresses();
      return std::tuple(
          layout, layout.hash(), layout.address(Dims(8)), layout.extent(1), layout.stride(1),
          layout.lowest_address(), layout.required_size(), layout.check_fits(9999),
          layout.is_c_contiguous(), layout.is_f_contiguous(), layout.is_dense(),
          layout.memory_order(), layout.strides_descend(), equivalent(layout, layout),
          broadcast(layout.shape(), layout.shape()), inverse_permutation(axes),
          std::accumulate(addresses.begin(), addresses.end(), std::int64_t{0}),
          find_self_overlap(layout), find_index(layout, 17), find_overlap(layout, 4, layout, 8));
    })) << order.index();
  }
}

TEST(Allocation, NoneInACopyBetweenTwoBuffers) {
  std::vector<float> from(1 << 18);
  std::vector<float> to(from.size());
  for (const Dims& extents : {Dims{4, 4}, Dims{16, 16}, Dims{7, 3, 5}, Dims{2, 4, 8, 16},
                              Dims{3, 5000}, Dims{512, 512}, Dims(18, 2)}) {
    const Layout rows = Layout::row_major(extents).value();
    const Layout columns = Layout::column_major(extents).value();
    EXPECT_FALSE(allocates([&] { return copy(std::span(to), rows, from, columns); })) << rows;
  }
}

}  // namespace
}  // namespace stridewise::properties
