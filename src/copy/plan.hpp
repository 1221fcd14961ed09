#pragma once

#include <cstring>
#include <string>
#include <variant>

#include "copy/strategies/plane_strategy.hpp"
#include "copy/strategies/shuffle_strategy.hpp"
#include "copy/strategies/tile_strategy.hpp"

namespace stridewise::copy_internal {

/// The strategy selected for a loop nest. It is immutable and stores no addresses.
class Plan {
 public:
  /// `total_bytes` is the size of the whole copy, of which `nest` may be one part.
  Plan(const LoopNest& nest, std::int64_t total_bytes, const Tuning& tuning);
  explicit Plan(const PlaneStrategy& strategy) : strategy_(strategy) {}

  void run(const LoopNest& nest, Byte* destination, const Byte* source) const;
  std::string describe(const LoopNest& nest) const;

 private:
  /// For a nest without loops.
  struct MemcpyStrategy {
    static void run(const LoopNest& nest, Byte* destination, const Byte* source) {
      std::memcpy(destination, source, nest.item_bytes);
    }
    static std::string describe(const LoopNest& /*nest*/) { return "one run"; }
  };

  std::variant<MemcpyStrategy, PlaneStrategy, ShuffleStrategy, TileStrategy> strategy_;
  bool is_non_temporal_ = false;
};

void plan_and_run_large(const LoopNest& nest, std::int64_t total_bytes, Byte* destination,
                        const Byte* source, const Tuning& tuning);

/// Equivalent to running a Plan for a small nest with loops, without constructing it.
[[gnu::always_inline]] inline void run_small_copy(const LoopNest& nest, Byte* destination,
                                                  const Byte* source, const Tuning& tuning) {
  PlaneStrategy::select_for_small_copy(nest, get_kernels(tuning))
      .run(nest, destination + nest.destination_offset, source + nest.source_offset);
}

[[gnu::always_inline]] inline void plan_and_run(const LoopNest& nest, std::int64_t total_bytes,
                                                Byte* destination, const Byte* source,
                                                const Tuning& tuning) {
  if (total_bytes < tuning.small_copy_bytes && !nest.loops.empty()) {
    run_small_copy(nest, destination, source, tuning);
  } else {
    plan_and_run_large(nest, total_bytes, destination, source, tuning);
  }
}

}  // namespace stridewise::copy_internal
