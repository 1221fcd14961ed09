#include <algorithm>
#include <array>

#include "generate/numbers.hpp"
#include "generate/step_fields.hpp"
#include "oracle/views/cases/adapt.hpp"
#include "oracle/views/cases/random_case.hpp"
#include "oracle/views/cases/sweeps.hpp"

namespace stridewise::oracle {
namespace {

using OptionalIndex = std::optional<std::int64_t>;
constexpr std::int64_t two_to_32 = std::int64_t{1} << 32;
constexpr std::int64_t two_to_62 = std::int64_t{1} << 62;

std::optional<EvaluatedCase> make_read_case(const Dims& shape, Chain ops,
                                            const Capabilities& capabilities) {
  Case test_case = make_case(capabilities.itemsizes[0], pad_to_supported_rank(shape, capabilities),
                             queries::Read());
  test_case.ops = std::move(ops);
  return adapt_to_capabilities(std::move(test_case), capabilities);
}

std::optional<EvaluatedCase> make_slice_case(ChoiceSource& random_choices, std::int64_t n,
                                             const Range& range, const Capabilities& capabilities) {
  const Step step = random_choices.next_bool(4) ? Step(index({range})) : slice(0, range);
  return make_read_case(capabilities.supports_rank(2) ? Dims{n, 3} : Dims{n}, {step}, capabilities);
}

std::optional<EvaluatedCase> sweep_slice_bounds(ChoiceSource& grid, ChoiceSource& random_choices,
                                                const Capabilities& capabilities) {
  const std::int64_t n = grid.pick({5, 1, 0});
  const auto bound = [&] {
    return grid.pick<OptionalIndex>({{},
                                     0,
                                     1,
                                     -1,
                                     n - 1,
                                     n,
                                     n + 1,
                                     -n,
                                     -n - 1,
                                     -n - 2,
                                     int32_max,
                                     int32_min,
                                     two_to_32 + 1,
                                     int64_max,
                                     int64_min});
  };
  const Range range = {bound(), bound(), grid.pick<OptionalIndex>({1, -1, 2, -3})};
  return make_slice_case(random_choices, n, range, capabilities);
}

std::optional<EvaluatedCase> sweep_slice_steps(ChoiceSource& grid, ChoiceSource& random_choices,
                                               const Capabilities& capabilities) {
  const std::int64_t n = grid.pick({5, 1, 0});
  const Range range = {grid.pick<OptionalIndex>({{}, 1, -1}), grid.pick<OptionalIndex>({{}, 0, 4}),
                       grid.pick<OptionalIndex>({{},
                                                 0,
                                                 3,
                                                 -2,
                                                 5,
                                                 -5,
                                                 6,
                                                 int32_max,
                                                 int32_min,
                                                 int32_max + 1,
                                                 -int32_max,
                                                 two_to_32,
                                                 two_to_32 + 1,
                                                 -two_to_32 - 1,
                                                 two_to_62,
                                                 -two_to_62,
                                                 int64_max - 1,
                                                 int64_max,
                                                 -int64_max,
                                                 int64_min})};
  return make_slice_case(random_choices, n, range, capabilities);
}

/// Each operation on every small shape with zeros and ones.
std::optional<EvaluatedCase> sweep_degenerate_shapes(ChoiceSource& grid,
                                                     ChoiceSource& random_choices,
                                                     const Capabilities& capabilities) {
  const std::size_t kind = grid.next_index(step_kind_count);
  Dims shape;
  for (int axis = 0; axis < 3; ++axis) {
    if (const std::int64_t extent = grid.pick({-1, 0, 1, 3}); extent >= 0) shape.push_back(extent);
  }
  auto evaluated = make_read_case(shape, {}, capabilities);
  if (!evaluated) return evaluated;
  return make_read_case(
      shape, {generate_step_for(random_choices, kind, evaluated->view, Scale::small, capabilities)},
      capabilities);
}

/// Each operation with one integer at an edge, and the others random.
std::optional<EvaluatedCase> sweep_edge_arguments(ChoiceSource& grid, ChoiceSource& random_choices,
                                                  const Capabilities& capabilities) {
  const std::size_t kind = grid.next_index(step_kind_count);
  const std::size_t index = grid.next_index(4);
  const std::size_t edge = grid.next_index(24);
  const Dims shape = grid.pick<Dims>({{3, 4}, {3, 1, 4}});
  auto evaluated = make_read_case(shape, {}, capabilities);
  if (!evaluated || !capabilities.ops[kind].is_supported) return std::nullopt;

  Step step = generate_step_for(random_choices, kind, evaluated->view, Scale::small, capabilities);
  std::vector<std::int64_t*> integers;
  for_each_integer(step, [&](Role /*role*/, std::int64_t& value) { integers.push_back(&value); });
  if (integers.empty()) return std::nullopt;
  std::int64_t& value = *integers[integers.size() > 4 ? random_choices.next_index(integers.size())
                                                      : index % integers.size()];
  const std::array<std::int64_t, 24> edges = {-5,
                                              -4,
                                              -3,
                                              -2,
                                              -1,
                                              0,
                                              1,
                                              2,
                                              3,
                                              4,
                                              5,
                                              64,
                                              int32_max,
                                              int32_min,
                                              int32_max + 1,
                                              int64_max,
                                              -int64_max,
                                              int64_min,
                                              wrapping_sum(value, 256),
                                              wrapping_sum(value, two_to_32),
                                              wrapping_sum(value, -two_to_32),
                                              wrapping_sum(value, two_to_62),
                                              wrapping_sum(value, two_to_62 / 2),
                                              wrapping_sum(value, int64_min)};
  value = edges[edge];
  return make_read_case(shape, {step}, capabilities);
}

/// Every list of axes, whether or not it is a permutation.
std::optional<EvaluatedCase> sweep_axis_lists(ChoiceSource& grid, ChoiceSource& /*random_choices*/,
                                              const Capabilities& capabilities) {
  Dims axes = {grid.next_in_range(0, 3), grid.next_in_range(0, 3), grid.next_in_range(0, 3),
               grid.next_in_range(-1, 3)};
  if (axes.back() < 0) axes.pop_back();
  return make_read_case(axes.size() == 3 ? Dims{2, 3, 4} : Dims{2, 3, 1, 4}, {permute(axes)},
                        capabilities);
}

/// Every short list of extents, negative ones too, for each operation that takes one.
std::optional<EvaluatedCase> sweep_extent_lists(ChoiceSource& grid,
                                                ChoiceSource& /*random_choices*/,
                                                const Capabilities& capabilities) {
  Dims extents = {grid.next_in_range(-2, 2)};
  if (const std::int64_t second = grid.next_in_range(-2, 3); second < 3) extents.push_back(second);
  const Step step =
      grid.pick<Step>({view(extents), unflatten(0, extents), broadcast_to(extents),
                       broadcast_with(extents), as_strided(extents, Dims(extents.size()))});
  return make_read_case({grid.pick({1, 2, 4, 0})}, {step}, capabilities);
}

/// Gaps and repeats can cancel out in a count or a span.
std::optional<EvaluatedCase> sweep_small_strides(ChoiceSource& grid,
                                                 ChoiceSource& /*random_choices*/,
                                                 const Capabilities& capabilities) {
  const Dims strides = {grid.next_in_range(0, 5), grid.next_in_range(0, 5),
                        grid.next_in_range(0, 5)};
  return make_read_case({16}, {as_strided({2, 2, 2}, strides)}, capabilities);
}

/// Each operation on an axis too long for int32, or for a double to count exactly.
std::optional<EvaluatedCase> sweep_long_axes(ChoiceSource& grid, ChoiceSource& random_choices,
                                             const Capabilities& capabilities) {
  const std::size_t kind = grid.next_index(step_kind_count);
  const std::int64_t n =
      grid.pick({int32_max + 2, two_to_32 + 3, (std::int64_t{1} << 53) + 1, two_to_62 - 1});
  const Dims shape = grid.pick<Dims>({{n}, {n}, {n, 2}, {2, n}});
  const Dims base = capabilities.layout_only ? shape : Dims(shape.size(), 1);
  Chain ops = capabilities.layout_only ? Chain() : Chain{broadcast_to(shape)};
  const auto evaluated = make_read_case(base, ops, capabilities);
  if (!evaluated) return std::nullopt;
  ops.push_back(generate_step_for(random_choices, kind, evaluated->view, Scale::any, capabilities));
  return make_read_case(base, std::move(ops), capabilities);
}

std::optional<EvaluatedCase> sweep_diagonals(ChoiceSource& grid, ChoiceSource& random_choices,
                                             const Capabilities& capabilities) {
  Dims shape = {grid.next_in_range(1, 4), grid.next_in_range(1, 4)};
  const std::int64_t offset = grid.next_in_range(-5, 5);
  const bool swaps_axes = grid.next_bool(2);
  if (random_choices.next_bool(3)) shape.insert_at(1, 2);
  const std::int64_t last = std::ssize(shape) - 1;
  return make_read_case(shape, {swaps_axes ? diagonal(last, 0, offset) : diagonal(0, last, offset)},
                        capabilities);
}

std::optional<EvaluatedCase> sweep_windows(ChoiceSource& grid, ChoiceSource& random_choices,
                                           const Capabilities& capabilities) {
  const std::int64_t n = grid.next_in_range(0, 7);
  const op::Unfold step = {0, grid.next_in_range(0, 5), grid.next_in_range(0, 4)};
  return make_read_case(random_choices.next_bool(2) ? Dims{n, 2} : Dims{n}, {step}, capabilities);
}

/// Packed strides, except one, in C or F order: tests the contiguity flags and `view`.
std::optional<EvaluatedCase> sweep_nearly_packed(ChoiceSource& grid, ChoiceSource& random_choices,
                                                 const Capabilities& capabilities) {
  const Dims shape = {grid.next_in_range(1, 3), grid.next_in_range(1, 2), grid.next_in_range(1, 3)};
  const auto packed = grid.next_bool(2) ? reference::Layout::column_major(shape)
                                        : reference::Layout::row_major(shape);
  Dims strides = packed->strides();
  const std::size_t axis = grid.next_index(3);
  const std::int64_t stride = strides[axis];
  strides[axis] = grid.pick<std::int64_t>({stride, 0, stride + 1, 2 * stride, -stride, int64_max});
  const std::int64_t offset =
      strides[axis] < 0 ? stride * (shape[axis] - 1) : random_choices.next_in_range(0, 1);
  Chain ops = {as_strided(shape, strides, offset)};
  if (grid.next_bool(2))
    ops.emplace_back(view(generate_factors(random_choices, packed->element_count(), 2)));
  return make_read_case({40}, std::move(ops), capabilities);
}

/// Spans that end just inside the storage, at its end, or just past it, on either side.
std::optional<EvaluatedCase> sweep_storage_bounds(ChoiceSource& grid,
                                                  ChoiceSource& /*random_choices*/,
                                                  const Capabilities& capabilities) {
  const Dims shape = {grid.next_in_range(1, 3), 2};
  const Dims strides = {grid.pick({3, -3, 0}), grid.pick({1, -1})};
  const std::int64_t min_offset = std::min<std::int64_t>(strides[0], 0) * (shape[0] - 1) +
                                  std::min<std::int64_t>(strides[1], 0);
  const std::int64_t max_offset = strides[0] * (shape[0] - 1) + strides[1] - min_offset;
  const std::int64_t offset =
      grid.pick({-min_offset - 1, -min_offset, 11 - max_offset, 12 - max_offset});
  return make_read_case({12}, {as_strided(shape, strides, offset)}, capabilities);
}

}  // namespace

std::span<const Sweep> get_argument_sweeps() {
  static constexpr Sweep sweeps[] = {
      sweep_slice_bounds, sweep_degenerate_shapes, sweep_edge_arguments, sweep_nearly_packed,
      sweep_slice_steps,  sweep_diagonals,         sweep_windows,        sweep_storage_bounds,
      sweep_axis_lists,   sweep_small_strides,     sweep_long_axes,      sweep_extent_lists};
  return sweeps;
}

}  // namespace stridewise::oracle
