#include <algorithm>
#include <numeric>
#include <vector>

#include "properties/copy/copy_case.hpp"

namespace stridewise::properties {
namespace {

using oracle::ChoiceSource;

constexpr std::int64_t max_items = 20'000;
constexpr std::int64_t max_copied_bytes = 100'000;

std::int64_t generate_item_size(ChoiceSource& choices) {
  if (!choices.next_bool(3)) return std::int64_t{1} << choices.next_uint(4);
  return choices.pick({3, 3, 5, 6, 7, 9, 12, 15, 17, 24, 32, 33, 48, 64, 65, 128, 200, 1030, 4100});
}

/// A multiple of the item count of a block, two blocks or a cache line, plus -1, 0 or 1.
std::int64_t generate_long_extent(ChoiceSource& choices, std::int64_t item_size) {
  const std::int64_t unit = std::max<std::int64_t>(choices.pick({16, 32, 64, 64}) / item_size, 1);
  const std::int64_t multiple = choices.pick({1, 1, 2, 3, 4, 8, 17, 40});
  return std::max<std::int64_t>(unit * multiple + choices.pick({0, 0, 0, -1, 1}), 2);
}

Dims generate_copied_extents(ChoiceSource& choices, std::int64_t item_size) {
  Dims extents;
  std::int64_t remaining_items = std::min(max_items, max_copied_bytes / item_size);
  const auto add_extent = [&](std::int64_t extent) {
    extents.push_back(std::min(extent, remaining_items));
    remaining_items /= extents.back();
  };
  switch (choices.next_index(4)) {
    case 0:
    case 1:
      add_extent(generate_long_extent(choices, item_size));
      add_extent(generate_long_extent(choices, item_size));
      break;
    case 2:
      add_extent(choices.next_in_range(1, choices.pick({4, 17})));
      add_extent(generate_long_extent(choices, item_size));
      break;
    default:
      for (auto rank = choices.next_in_range(1, 12); rank > 0; --rank)
        add_extent(choices.pick({2, 2, 3, 4, 5}));
  }
  for (auto batches = choices.pick({0, 0, 1, 2}); batches > 0; --batches)
    add_extent(choices.next_in_range(1, 5));
  return extents;
}

/// Axes in a random order, often dense. The lowest address is 0.
Layout generate_copy_layout(ChoiceSource& choices, const Dims& extents, std::int64_t item_size,
                            bool is_source) {
  std::vector<std::size_t> order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  const std::size_t shuffled_count = choices.pick({std::size_t{2}, order.size()});
  for (std::size_t i = 1; i < std::min(shuffled_count, order.size()); ++i) {
    std::swap(order[i], order[i - choices.next_uint(i)]);
  }
  const bool is_irregular = choices.next_bool(is_source ? 2 : 3);
  const std::int64_t line_items =
      copy_internal::cache_line_bytes / std::gcd(copy_internal::cache_line_bytes, item_size);
  Dims strides = extents;
  std::int64_t offset = 0;
  std::int64_t next_stride = 1;
  std::int64_t remaining_paddings = 2;
  for (const std::size_t axis : order) {
    std::int64_t stride = next_stride;
    const std::size_t variant = is_irregular ? choices.next_index(8) : 0;
    if (variant == 2 && remaining_paddings-- > 0) stride *= choices.next_in_range(2, 4);
    if (variant == 3 && remaining_paddings-- > 0) stride += choices.next_in_range(1, 2);
    if (variant == 4 && next_stride >= line_items)
      stride = copy_internal::ceil_div(next_stride, line_items) * line_items;
    // A broadcast, and windows that overlap.
    if (variant == 5 && is_source) stride = 0;
    if (variant == 6 && is_source) stride = choices.next_in_range(1, next_stride);
    next_stride = std::max(next_stride, stride * extents[axis]);
    if (is_irregular && choices.next_bool(4)) {
      offset += stride * (extents[axis] - 1);
      stride = -stride;
    }
    strides[axis] = stride;
  }
  return Layout::strided(extents, strides, offset).value();
}

}  // namespace

void generate_run_options(ChoiceSource& choices, CopyCase& test_case) {
  const copy_internal::Tuning lowest = make_lowest_thresholds();
  for (const auto threshold :
       {&copy_internal::Tuning::small_copy_bytes, &copy_internal::Tuning::prefetch_bytes,
        &copy_internal::Tuning::search_percent, &copy_internal::Tuning::non_temporal_bytes,
        &copy_internal::Tuning::bytes_per_thread, &copy_internal::Tuning::stack_temporary_bytes}) {
    if (!choices.next_bool(4)) test_case.tuning.*threshold = lowest.*threshold;
  }
  test_case.tuning.tile_bytes >>= choices.pick({0, 0, 2, 3, 5, 8});
  test_case.tuning.use_solver = !choices.next_bool(4);

  using enum CopyCase::EntryPoint;
  test_case.entry_point = choices.pick({copy, copy, plan, plan, parts, threads});
  test_case.parts = choices.pick({1, 2, 3, 3, 4, 7, 50});
  test_case.shares_buffer = choices.next_bool(8);
  for (std::int64_t* shift : {&test_case.destination_shift, &test_case.source_shift}) {
    const std::int64_t unit =
        choices.next_bool(2) ? 1 : std::clamp<std::int64_t>(test_case.item_size, 1, 64);
    *shift = choices.next_bool(2) ? unit * choices.next_in_range(1, 63) : 0;
  }
}

CopyCase generate_kernel_case(ChoiceSource& choices) {
  CopyCase test_case;
  test_case.item_size = generate_item_size(choices);
  const Dims extents = generate_copied_extents(choices, test_case.item_size);
  test_case.destination = generate_copy_layout(choices, extents, test_case.item_size, false);
  test_case.source = generate_copy_layout(choices, extents, test_case.item_size, true);
  generate_run_options(choices, test_case);
  return test_case;
}

CopyCase generate_non_temporal_case(ChoiceSource& choices) {
  CopyCase test_case;
  test_case.item_size = std::int64_t{1} << choices.next_in_range(choices.pick({0, 2}), 4);
  const std::int64_t line_items = copy_internal::cache_line_bytes / test_case.item_size;
  const std::int64_t length = line_items * choices.pick({16, 16, 17, 8});
  const std::int64_t segment_count = choices.next_in_range(1, 2);
  const std::int64_t rows = line_items * choices.next_in_range(1, 2);
  const std::int64_t segment_stride = length + line_items * choices.next_in_range(0, 1);
  const std::int64_t matrix = segment_stride * segment_count * rows;
  const std::int64_t batch = test_case.item_size >= 4 ? 3 : 1;
  const Dims extents = {2, batch, rows, segment_count, length};
  const std::int64_t outer = choices.pick({3, 6});
  test_case.destination = *Layout::strided(
      extents, {outer * matrix, 2 * matrix, segment_stride * segment_count, segment_stride, 1});
  test_case.source = *Layout::of(extents, order::AxisOrder{{1, 0, 3, 4, 2}});
  generate_run_options(choices, test_case);
  test_case.tuning.small_copy_bytes = test_case.tuning.non_temporal_bytes = 0;
  return test_case;
}

}  // namespace stridewise::properties
