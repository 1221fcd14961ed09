#pragma once

// Runs a two-dimensional kernel inside plain loops. It needs no offset tables, so it suits small
// copies and those with the same loop order on both sides. Inline, because selecting the kernel
// takes much of a tiny copy's time.

#include <optional>
#include <string>

#include "copy/kernels/kernels.hpp"

namespace stridewise::copy_internal {

struct PlaneStrategy {
  /// Moves single items. Applies to any nest.
  [[gnu::always_inline]] static PlaneStrategy make_move(const LoopNest& nest,
                                                        const Kernels& kernels) {
    return {kernels.move_plane[get_item_class(nest.item_bytes)], "move"};
  }

  /// Applies if the source broadcasts an item along a contiguous run of the destination.
  static std::optional<PlaneStrategy> try_make_fill(const LoopNest& nest, const Kernels& kernels) {
    const Loop& inner = nest.loops[0];
    if (inner.source_stride != 0 || !can_store_blocks(nest, kernels)) return std::nullopt;
    return PlaneStrategy{kernels.fill_plane, "fill"};
  }

  /// Applies if source and destination are contiguous along different loops.
  [[gnu::always_inline]] static std::optional<PlaneStrategy> try_make_transpose(
      const LoopNest& nest, const Kernels& kernels) {
    if (!is_lane_size(nest.item_bytes) || !can_store_blocks(nest, kernels)) return std::nullopt;
    for (std::size_t i = 1; i < nest.loops.size(); ++i) {
      const std::int64_t read_bytes = nest.loops[i].extent * nest.item_bytes;
      if (nest.loops[i].source_stride != nest.item_bytes || read_bytes < block_bytes) continue;
      const std::size_t square_class =
          select_square_class(read_bytes, nest.loops[0].extent * nest.item_bytes);
      const PlaneKernel kernel =
          kernels.transpose_plane[square_class][get_lane_class(nest.item_bytes)];
      if (kernel) return PlaneStrategy{kernel, "transpose", i};
    }
    return std::nullopt;
  }

  /// The fastest of the above for a copy that stays in the L1 cache.
  [[gnu::always_inline]] static PlaneStrategy select_for_small_copy(const LoopNest& nest,
                                                                    const Kernels& kernels) {
    if (const auto strategy = try_make_transpose(nest, kernels)) return *strategy;
    if (const auto strategy = try_make_fill(nest, kernels)) return *strategy;
    return make_move(nest, kernels);
  }

  /// The pointers address the nest's first iteration.
  [[gnu::always_inline]] void run(const LoopNest& nest, Byte* destination,
                                  const Byte* source) const {
    if (nest.loops.size() <= 2) {
      kernel(destination, source, nest.loops[0], nest.loops.get_or_unit(outer_index),
             nest.item_bytes);
    } else {
      run_loops(*this, nest, destination, source);
    }
  }

  std::string describe(const LoopNest& nest) const;

  PlaneKernel kernel;
  const char* kernel_name;
  /// The index in the nest of the kernel's outer loop. Its inner loop has index 0.
  std::size_t outer_index = 1;

 private:
  static bool can_store_blocks(const LoopNest& nest, const Kernels& kernels) {
    const Loop& inner = nest.loops[0];
    return kernels.has_vectors && nest.item_bytes <= block_bytes &&
           inner.destination_stride == nest.item_bytes &&
           inner.extent * nest.item_bytes >= block_bytes;
  }

  LoopList get_outer_loops(const LoopNest& nest) const;
  static void run_loops(PlaneStrategy strategy, const LoopNest& nest, Byte* destination,
                        const Byte* source);
};

}  // namespace stridewise::copy_internal
