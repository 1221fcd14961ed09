#pragma once

// Splits a copy into parts. A part is a sub-range of each loop, and is planned like any other copy,
// so the kernels are independent of threading.

#include "copy/loop_nest.hpp"
#include "copy/plan.hpp"
#include "copy/tuning.hpp"
#include "stridewise/copy.hpp"

namespace stridewise::copy_internal {

void copy_part(const LoopNest& nest, Byte* destination, const Byte* source, CopyPart part,
               const Tuning& tuning);

void copy_in_parallel(const LoopNest& nest, Byte* destination, const Byte* source, unsigned threads,
                      const Tuning& tuning);

inline bool should_parallelize(const LoopNest& nest, unsigned threads, const Tuning& tuning) {
  return threads != 1 && get_byte_count(nest) / 2 >= tuning.bytes_per_thread;
}

/// Copies between a source and a destination that share no byte.
[[gnu::always_inline]] inline void copy_disjoint(const LoopNest& nest, Byte* destination,
                                                 const Byte* source, unsigned threads,
                                                 const Tuning& tuning) {
  if (should_parallelize(nest, threads, tuning)) {
    copy_in_parallel(nest, destination, source, threads, tuning);
  } else {
    plan_and_run(nest, get_byte_count(nest), destination, source, tuning);
  }
}

}  // namespace stridewise::copy_internal
