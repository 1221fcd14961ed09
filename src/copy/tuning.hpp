#pragma once

// The planner's thresholds. Tests lower them, so that small cases reach every code path.

#include <cstdint>

namespace stridewise::copy_internal {

struct Kernels;

struct Tuning {
  /// Null selects the best SIMD target that the CPU supports.
  const Kernels* kernels = nullptr;
  /// A smaller copy stays in the L1 cache, and planning costs more than it saves.
  std::int64_t small_copy_bytes = 16 << 10;
  /// A tile fits in the L1 cache.
  std::int64_t tile_bytes = 32 << 10;
  /// The time limit of the search for a shuffle, as a percentage of the copy's estimated time.
  std::int64_t search_percent = 20;
  /// Prefetch if both sides together touch this many bytes of cache lines, since a last-level cache
  /// then holds only some of them.
  std::int64_t prefetch_bytes = 20 << 20;
  /// Use non-temporal stores from this footprint on, since caching the destination no longer helps.
  std::int64_t non_temporal_bytes = 28 << 20;
  /// Waking a thread takes about as long as copying this much.
  std::int64_t bytes_per_thread = 256 << 10;
  /// Up to this size, an overlapping copy uses a stack buffer, which is faster than the solver.
  std::int64_t stack_temporary_bytes = 4096;
  /// If false, every case that the cheap overlap tests do not decide takes the slow fallback.
  bool use_solver = true;
};

/// Used by the public `copy` and `CopyPlan`.
inline constexpr Tuning default_tuning;

}  // namespace stridewise::copy_internal
