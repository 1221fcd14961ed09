#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "copy/tuned_copy.hpp"
#include "stridewise/layout.hpp"
#include "stridewise/oracle/choices.hpp"

namespace stridewise::properties {

/// A copy, and all other inputs that determine its code path.
struct CopyCase {
  /// A layout that requires more bytes gets a buffer that is too small.
  static constexpr std::int64_t max_bytes = 4 << 20;

  enum class EntryPoint { copy, plan, parts, threads };

  Layout destination;
  Layout source;
  std::int64_t item_size = 1;

  /// With `shares_buffer`, each side's start offset in the shared buffer. Otherwise, the distance
  /// of each side's span from a guard page: the preceding one in one run, the following one in
  /// another.
  std::int64_t destination_shift = 0;
  std::int64_t source_shift = 0;
  bool shares_buffer = false;
  /// The number of bytes by which each buffer is too small.
  std::int64_t destination_missing_bytes = 0;
  std::int64_t source_missing_bytes = 0;

  EntryPoint entry_point = EntryPoint::copy;
  std::int64_t parts = 1;
  copy_internal::Tuning tuning = {};
};

std::string to_string(const CopyCase& test_case);

/// Requires that each of `targets` produces the reference's bytes and error code. A null target
/// stands for the public entry points, with the default tuning. Returns whether the copy succeeded.
bool check_copy(const CopyCase& test_case, std::span<const copy_internal::Kernels* const> targets);

/// The same, on every SIMD target of this CPU and through the public entry points.
bool check_copy(const CopyCase& test_case);

/// Thresholds so low that any copy is planned, prefetched, parallel and non-temporal.
copy_internal::Tuning make_lowest_thresholds();

/// A valid copy that exercises the kernels' edge cases: extents around the sizes of vectors,
/// squares and tiles, short channels, many short axes, and steps, pitches, flips and broadcasts.
CopyCase generate_kernel_case(oracle::ChoiceSource& choices);

/// Transposed matrices of whole cache lines, copied with non-temporal stores. Their rows may be
/// split or padded, and the matrices may interleave in the destination, so that
/// `is_destination_non_overlapping` is false.
CopyCase generate_non_temporal_case(oracle::ChoiceSource& choices);

/// Generates the entry point, the tuning and the buffer offsets.
void generate_run_options(oracle::ChoiceSource& choices, CopyCase& test_case);

/// Fills `bytes` with pseudo-random values derived from `seed`, so that a misplaced item is
/// detected.
void fill_random(std::span<std::byte> bytes, std::uint64_t seed);

}  // namespace stridewise::properties
