#include <utility>

#include "oracle/views/cases/operands.hpp"
#include "oracle/views/cases/sweeps.hpp"

namespace stridewise::oracle {
namespace {

/// The operands that most often have fast paths. The first four include a transposition.
constexpr OperandSpec common_operands[] = {
    {queries::Read(), LayoutPattern::transposed},
    {queries::Copy(), LayoutPattern::packed, LayoutPattern::transposed},
    {queries::Copy(), LayoutPattern::transposed, LayoutPattern::packed},
    {queries::Write(), LayoutPattern::transposed},
    {queries::Read(), LayoutPattern::packed},
    {queries::Read(), LayoutPattern::padded},
    {queries::Read(), LayoutPattern::stepped},
    {queries::Read(), LayoutPattern::reversed},
    {queries::Read(), LayoutPattern::broadcast},
    {queries::Write(), LayoutPattern::padded},
    {queries::Write(), LayoutPattern::stepped},
    {queries::Write(), LayoutPattern::reversed},
    {queries::Copy(), LayoutPattern::packed, LayoutPattern::packed},
    {queries::Copy(), LayoutPattern::padded, LayoutPattern::padded},
    {queries::Copy(), LayoutPattern::stepped, LayoutPattern::stepped},
    {queries::Copy(), LayoutPattern::packed, LayoutPattern::reversed, RelativeOffset::same},
    {queries::Copy(), LayoutPattern::packed, LayoutPattern::packed, RelativeOffset::later},
    {queries::Copy(), LayoutPattern::packed, LayoutPattern::packed, RelativeOffset::earlier},
};

Dims pick_small_shape(ChoiceSource& grid) {
  return grid.pick<Dims>(
      {{5}, {3, 4}, {4, 4}, {2, 3, 4}, {2, 3, 2, 2}, {2, 2, 3, 2, 2}, Dims(6, 2)});
}

std::int64_t pick_near_power_of_two(ChoiceSource& grid, int min_exponent, int max_exponent) {
  const std::int64_t power = std::int64_t{1} << grid.next_in_range(min_exponent, max_exponent);
  return power + grid.next_in_range(-1, 1);
}

OperandSpec pick_single_operand(ChoiceSource& grid) {
  const std::size_t pattern_index =
      grid.next_index(readable_pattern_count + writable_pattern_count);
  return {pattern_index < readable_pattern_count ? Query(queries::Read()) : queries::Write(),
          static_cast<LayoutPattern>(pattern_index % readable_pattern_count)};
}

std::optional<EvaluatedCase> sweep_single_views(ChoiceSource& grid, ChoiceSource& random_choices,
                                                const Capabilities& capabilities) {
  const OperandSpec operands = pick_single_operand(grid);
  const Dims shape = pick_small_shape(grid);
  return build_case(random_choices, operands, shape, grid.pick(capabilities.itemsizes),
                    capabilities);
}

std::optional<EvaluatedCase> sweep_view_pairs(ChoiceSource& grid, ChoiceSource& random_choices,
                                              const Capabilities& capabilities) {
  const OperandSpec operands = {
      random_choices.next_bool(5) && capabilities.has(queries::Overlap())
          ? Query(queries::Overlap())
          : queries::Copy(),
      static_cast<LayoutPattern>(grid.next_index(writable_pattern_count)),
      static_cast<LayoutPattern>(grid.next_index(readable_pattern_count)),
      static_cast<RelativeOffset>(grid.next_index(relative_offset_count))};
  const Dims shape = pick_small_shape(grid);
  return build_case(random_choices, operands, shape, random_choices.pick(capabilities.itemsizes),
                    capabilities);
}

/// For most operands, axes do not merge. From rank 10 on, most have to be unit axes.
std::optional<EvaluatedCase> sweep_high_ranks(ChoiceSource& grid, ChoiceSource& random_choices,
                                              const Capabilities& capabilities) {
  const OperandSpec operands = grid.pick(common_operands);
  const std::size_t rank = grid.pick({7, 8, 9, 10, 13, 17, 33});
  Dims shape(rank <= 10 ? rank : 6, 2);
  while (shape.size() < rank) shape.insert_at(1 + random_choices.next_index(shape.size() - 1), 1);
  return build_case(random_choices, operands, shape, random_choices.pick(capabilities.itemsizes),
                    capabilities);
}

std::optional<EvaluatedCase> sweep_transposed_tiles(ChoiceSource& grid,
                                                    ChoiceSource& random_choices,
                                                    const Capabilities& capabilities) {
  const OperandSpec operands = common_operands[grid.next_index(3)];
  const std::int64_t n = pick_near_power_of_two(grid, 2, 6);
  const std::int64_t larger_extent = n + n / 4 + 2;
  const Dims shape = grid.pick<Dims>({{n, n}, {n, larger_extent}, {larger_extent, n}});
  return build_case(random_choices, operands, shape, grid.pick(capabilities.itemsizes),
                    capabilities);
}

/// An order of the axes together with gaps, on shapes wide enough for vector code: matrices,
/// batches of them, and images of a few channels.
std::pair<OperandSpec, Dims> pick_simd_operands(ChoiceSource& grid) {
  const OperandSpec operands = {
      .view = static_cast<LayoutPattern>(
          grid.next_index(static_cast<std::size_t>(LayoutPattern::padded))),
      .gaps = grid.pick({LayoutPattern::packed, LayoutPattern::padded, LayoutPattern::stepped,
                         LayoutPattern::stepped_outside, LayoutPattern::reversed})};
  return {operands, grid.pick<Dims>({{16, 16},
                                     {17, 19},
                                     {9, 32},
                                     {2, 8, 8},
                                     {3, 9, 17},
                                     {2, 17, 2},
                                     {2, 33, 3},
                                     {2, 16, 4},
                                     {3, 2, 33}})};
}

std::optional<EvaluatedCase> sweep_simd_reads(ChoiceSource& grid, ChoiceSource& random_choices,
                                              const Capabilities& capabilities) {
  const auto [operands, shape] = pick_simd_operands(grid);
  return build_case(random_choices, operands, shape, grid.pick(capabilities.itemsizes),
                    capabilities);
}

std::optional<EvaluatedCase> sweep_other_simd_queries(ChoiceSource& grid,
                                                      ChoiceSource& random_choices,
                                                      const Capabilities& capabilities) {
  const auto [read, shape] = pick_simd_operands(grid);
  const OperandSpec operands = grid.pick<OperandSpec>(
      {{queries::Copy(), LayoutPattern::packed, read.view, RelativeOffset::apart, read.gaps},
       {queries::Copy(), read.view, LayoutPattern::packed, RelativeOffset::apart, read.gaps},
       {queries::Write(), read.view, read.view, RelativeOffset::apart, read.gaps},
       {random_choices.pick<Query>({queries::Copy(), queries::Overlap()}), read.view, read.view,
        RelativeOffset::later, read.gaps}});
  return build_case(random_choices, operands, shape, random_choices.pick(capabilities.itemsizes),
                    capabilities);
}

std::optional<EvaluatedCase> sweep_tile_rows(ChoiceSource& grid, ChoiceSource& random_choices,
                                             const Capabilities& capabilities) {
  const OperandSpec operands = grid.pick(common_operands);
  const std::int64_t n = pick_near_power_of_two(grid, 3, 8);
  const Dims shape = grid.next_bool(2) ? Dims{n, 2} : Dims{2, n};
  return build_case(random_choices, operands, shape, grid.pick(capabilities.itemsizes),
                    capabilities);
}

std::optional<EvaluatedCase> sweep_long_rows(ChoiceSource& grid, ChoiceSource& random_choices,
                                             const Capabilities& capabilities) {
  const OperandSpec operands = common_operands[4 + grid.next_index(std::size(common_operands) - 4)];
  const std::int64_t n = pick_near_power_of_two(grid, 9, 12);
  return build_case(random_choices, operands, {n}, random_choices.pick(capabilities.itemsizes),
                    capabilities);
}

std::optional<EvaluatedCase> sweep_large_2d(ChoiceSource& grid, ChoiceSource& random_choices,
                                            const Capabilities& capabilities) {
  const OperandSpec operands = grid.pick(common_operands);
  return build_case(random_choices, operands, {91, 93}, grid.pick(capabilities.itemsizes),
                    capabilities);
}

std::optional<EvaluatedCase> sweep_large_3d(ChoiceSource& grid, ChoiceSource& random_choices,
                                            const Capabilities& capabilities) {
  const OperandSpec operands = pick_single_operand(grid);
  return build_case(random_choices, operands, {19, 21, 23},
                    random_choices.pick(capabilities.itemsizes), capabilities);
}

std::optional<EvaluatedCase> sweep_wide_tiles(ChoiceSource& grid, ChoiceSource& random_choices,
                                              const Capabilities& capabilities) {
  const OperandSpec operands = common_operands[grid.next_index(2)];
  const std::int64_t n = pick_near_power_of_two(grid, 7, 8);
  return build_case(random_choices, operands, {n, n}, random_choices.pick(capabilities.itemsizes),
                    capabilities);
}

}  // namespace

std::span<const Sweep> get_copy_sweeps() {
  static constexpr Sweep sweeps[] = {sweep_single_views, sweep_simd_reads, sweep_other_simd_queries,
                                     sweep_view_pairs,   sweep_high_ranks, sweep_transposed_tiles,
                                     sweep_tile_rows,    sweep_long_rows,  sweep_large_2d,
                                     sweep_wide_tiles,   sweep_large_3d};
  return sweeps;
}

}  // namespace stridewise::oracle
