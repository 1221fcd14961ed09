#include "properties/exhaustive/input_space.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>

#include "properties/harness/agreement.hpp"

namespace stridewise::properties::input_space {
namespace {

using Operations = std::vector<Operation>;

/// The lists that could be a permutation of `rank` axes, and two of the wrong length.
std::vector<Dims> list_axis_orders(std::size_t rank) {
  std::vector<Dims> lists = list_tuples(list_positions(rank), rank);
  lists.push_back(make_range(0, static_cast<std::int64_t>(rank)));
  lists.push_back(make_range(0, static_cast<std::int64_t>(rank) - 2));
  return lists;
}

/// Target shapes for `count` elements: lists of its divisors, of -1, and of nearby invalid values.
/// At rank 4 there are only the divisors.
std::vector<Dims> list_target_shapes(std::int64_t count) {
  Dims divisors = count == 0 ? Dims{0, 1, 2} : Dims{};
  for (std::int64_t divisor = 1; divisor <= count; ++divisor) {
    if (count % divisor == 0) divisors.push_back(divisor);
  }
  Dims extents = divisors;
  for (const std::int64_t other : Dims{-2, -1, 0, count + 1}) {
    if (std::ranges::count(extents, other) == 0) extents.push_back(other);
  }
  std::vector<Dims> shapes = list_tuples_up_to(extents, max_input_rank);
  for (const Dims& shape : list_tuples(divisors, 4)) {
    if (shape[0] * shape[1] * shape[2] * shape[3] == count) shapes.push_back(shape);
  }
  return shapes;
}

void add_slices(Operations& all, std::int64_t axis, std::int64_t extent) {
  std::vector<std::optional<std::int64_t>> parts{std::nullopt};
  for (const std::int64_t part : make_range(-extent - 1, extent + 1)) parts.emplace_back(part);
  for (const auto& start : parts) {
    for (const auto& stop : parts) {
      for (const auto& step : parts) all.emplace_back(slice(axis, {start, stop, step}));
    }
  }
}

void add_on_one_axis(Operations& all, std::int64_t axis, std::int64_t extent) {
  all.emplace_back(flip(axis));
  all.emplace_back(squeeze(axis));
  add_slices(all, axis, extent);
  for (const std::int64_t index : list_positions(extent)) all.emplace_back(select(axis, index));
  for (const std::int64_t size : make_range(-1, extent + 1)) {
    for (const std::int64_t step : make_range(-1, extent + 1)) {
      all.emplace_back(unfold(axis, size, step));
    }
  }
  for (const Dims& parts : list_tuples_up_to(make_range(-2, extent + 1), 2)) {
    all.emplace_back(unflatten(axis, parts));
  }
}

void add_on_two_axes(Operations& all, std::int64_t axis0, std::int64_t axis1) {
  all.emplace_back(transpose(axis0, axis1));
  all.emplace_back(move_axis(axis0, axis1));
  all.emplace_back(flatten(axis0, axis1));
  for (const std::int64_t offset : make_range(-max_input_extent - 1, max_input_extent + 1)) {
    all.emplace_back(diagonal(axis0, axis1, offset));
  }
}

/// `slice` and `select` cover the numbers, so this covers the ways in which items combine.
void add_indexing(Operations& all, std::size_t rank) {
  const std::vector<IndexItem> kinds{-1,       2,        Range{1, {}, 2}, Range{.step = -1},
                                     new_axis, ellipsis, Range{.step = 0}};
  for (const Dims& picks : list_tuples_up_to(make_range(0, std::ssize(kinds) - 1), rank + 1)) {
    IndexItems items;
    for (const std::int64_t pick : picks) items.push_back(kinds[pick]);
    all.emplace_back(index(items));
  }
}

void add_broadcasts(Operations& all, const Dims& shape) {
  for (const Dims& target : list_tuples_up_to(make_range(-1, max_input_extent), max_input_rank)) {
    all.emplace_back(broadcast_to(target));
    all.emplace_back(broadcast_with(target));
  }
  for (const std::int64_t extent : make_range(-1, 2)) {
    Dims longer = shape;
    longer.insert_at(0, extent);
    all.emplace_back(broadcast_to(longer));
    all.emplace_back(broadcast_with(longer));
  }
}

}  // namespace

Dims make_range(std::int64_t first, std::int64_t last) {
  Dims numbers;
  for (std::int64_t number = first; number <= last; ++number) numbers.push_back(number);
  return numbers;
}

std::vector<Dims> list_tuples(const Dims& values, std::size_t length) {
  if (length == 0) return {Dims{}};
  std::vector<Dims> lists;
  for (const Dims& shorter : list_tuples(values, length - 1)) {
    for (const std::int64_t value : values) lists.emplace_back(shorter).push_back(value);
  }
  return lists;
}

std::vector<Dims> list_tuples_up_to(const Dims& values, std::size_t length) {
  std::vector<Dims> lists =
      length == 0 ? std::vector<Dims>{} : list_tuples_up_to(values, length - 1);
  std::ranges::copy(list_tuples(values, length), std::back_inserter(lists));
  return lists;
}

Dims list_positions(std::size_t count) {
  return make_range(-static_cast<std::int64_t>(count) - 1, static_cast<std::int64_t>(count));
}

std::vector<Dims> list_indices(const Dims& shape) {
  std::vector<Dims> indices{Dims{}};
  for (const std::int64_t extent : shape) {
    for (const Dims& shorter : std::exchange(indices, {})) {
      for (const std::int64_t i : list_positions(extent)) {
        indices.emplace_back(shorter).push_back(i);
      }
    }
  }
  indices.emplace_back(shape.size() + 1);
  if (!shape.empty()) indices.emplace_back(shape.size() - 1);
  return indices;
}

std::vector<Order> list_orders(std::size_t rank) {
  std::vector<Order> all{order::RowMajor{}, order::ColumnMajor{}, order::ChannelsLast{},
                         order::BatchedColumnMajor{}, order::Strides{Dims(rank + 1)}};
  for (const Dims& axes : list_axis_orders(rank)) all.emplace_back(order::AxisOrder{axes});
  for (const std::int64_t pitch : make_range(-1, max_input_stride)) {
    all.emplace_back(order::PaddedRows{pitch});
  }
  for (const Dims& strides : list_tuples(make_range(-max_input_stride, max_input_stride), rank)) {
    all.emplace_back(order::Strides{strides});
  }
  return all;
}

std::vector<Operation> list_operations(const Dims& shape) {
  const model::Layout modeled = *model::Layout::of(shape);
  const std::size_t rank = shape.size();
  Operations all{coalesce(), squeeze()};
  for (const std::int64_t axis : list_positions(rank)) {
    add_on_one_axis(all, axis, modeled.extent(axis).value_or(0));
    for (const std::int64_t other : list_positions(rank)) add_on_two_axes(all, axis, other);
  }
  for (const std::int64_t axis : list_positions(rank + 1)) all.emplace_back(unsqueeze(axis));
  for (const Dims& axes : list_axis_orders(rank)) all.emplace_back(permute(axes));
  for (const Dims& target : list_target_shapes(modeled.element_count()))
    all.emplace_back(view(target));
  for (const Dims& sizes : list_tuples(make_range(0, 4), 2)) {
    all.emplace_back(reinterpret(sizes[0], sizes[1]));
  }
  for (const Dims& fields : list_tuples(make_range(-1, 3), 3)) {
    all.emplace_back(as_strided({fields[0]}, {fields[1]}, fields[2]));
  }
  add_indexing(all, rank);
  add_broadcasts(all, shape);
  return all;
}

// In a row-major layout every index has a unique address, so the result shows which indices an
// operation selects. `as_strided` and `reinterpret` also depend on strides, so all of those are
// kept.
std::vector<Operation> deduplicate_operations(const std::vector<Operation>& operations,
                                              const Dims& shape) {
  const model::Layout modeled = *model::Layout::of(shape);
  std::unordered_set<std::string> seen;
  Operations kept;
  for (const Operation& operation : operations) {
    if (std::holds_alternative<op::AsStrided>(operation) ||
        std::holds_alternative<op::Reinterpret>(operation) ||
        seen.insert(std::to_string(operation.index()) + to_canonical_string(modeled | operation))
            .second) {
      kept.push_back(operation);
    }
  }
  return kept;
}

}  // namespace stridewise::properties::input_space
