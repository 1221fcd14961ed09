#pragma once

// Copies short inner loops with one pattern of byte permutations, repeated along the next loop. It
// covers interleaving, de-interleaving, swapping or dropping channels, reversals, small steps and
// short broadcasts.

#include <string>

#include "copy/kernels/kernels.hpp"

namespace stridewise::copy_internal {

class ShuffleStrategy {
 public:
  ShuffleStrategy() {}  // Not defaulted: value-initialization would then clear the whole pattern.

  /// Searches for a pattern that costs less than `best_cost` loads and stores per cache line.
  bool find_pattern(const LoopNest& nest, const MemoryAccessPolicy& policy, const Kernels& kernels,
                    const Tuning& tuning, double best_cost);

  /// The pointers address the nest's first iteration.
  void run(const LoopNest& nest, Byte* destination, const Byte* source) const;
  std::string describe(const LoopNest& nest) const;

 private:
  struct Search;

  ShuffleKernel kernel_ = nullptr;
  GroupShape shape_ = {1, 1};
  std::int64_t window_bytes_ = 0;
  Loop repeat_loop_ = unit_loop;
  LoopList outer_loops_;
  ShufflePattern pattern_;
};

}  // namespace stridewise::copy_internal
