#pragma once

// This program replaces the global allocator, to count allocations and to make them fail.

#include <atomic>
#include <cstddef>

namespace stridewise {

inline std::atomic<std::size_t> allocation_count = 0;

/// While one exists, every `operator new` on this thread fails.
struct ScopedAllocationFailure {
  ScopedAllocationFailure() { is_active = true; }
  ~ScopedAllocationFailure() { is_active = false; }

  static inline thread_local bool is_active = false;
};

}  // namespace stridewise
