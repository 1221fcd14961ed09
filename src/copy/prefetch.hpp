#pragma once

// Hardware prefetchers follow a few long runs, and a tile has many short ones. So a tile's cache
// lines are listed once, and a kernel prefetches the next tile's while it copies the current one.

#include <algorithm>
#include <cstdint>

#include "copy/loop_nest.hpp"
#include "copy/tuning.hpp"

namespace stridewise::copy_internal {

inline constexpr std::int64_t cache_line_bytes = 64;

constexpr bool is_cache_line_multiple(std::int64_t bytes) { return bytes % cache_line_bytes == 0; }

inline std::uintptr_t to_address(const Byte* byte) {
  return reinterpret_cast<std::uintptr_t>(byte);
}

/// The offset of `address` within its cache line.
inline std::int64_t get_cache_line_offset(const Byte* address) {
  return static_cast<std::int64_t>(to_address(address) % cache_line_bytes);
}

/// In shorter runs, the partial cache lines at the ends cost more than non-temporal stores save.
inline constexpr std::int64_t min_non_temporal_run_bytes = 8 * cache_line_bytes;

/// A run this long has few partial cache lines: an item is written with non-temporal stores without
/// staging, and a staged run needs no carry into the next tile.
inline constexpr std::int64_t long_run_bytes = 16 * cache_line_bytes;

/// A prefetch never faults, so the address may lie outside a buffer.
[[gnu::always_inline]] inline void prefetch_line(std::uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(*-no-int-to-ptr)
}

/// Whether a copy uses software prefetching and non-temporal stores.
struct MemoryAccessPolicy {
  /// `total_bytes` is the size of the whole copy, of which `nest` may be one part.
  MemoryAccessPolicy(const LoopNest& nest, std::int64_t total_bytes, const Tuning& tuning);

  /// Bytes of cache lines touched per byte copied, on the sparser side.
  double footprint_ratio;
  bool should_prefetch;
  bool is_non_temporal;
};

/// One offset in each cache line that a tile touches on one side. Empty if they exceed `capacity`.
class CacheLineList {
 public:
  static constexpr std::int64_t capacity = 1280;

  CacheLineList() {}  // Not defaulted: value-initialization would then clear the whole array.

  /// `is_aligned`: every run starts at a cache line boundary. `ends_only`: list only the lines at
  /// the ends of each run, which it may fill partially.
  void assign(const LoopList& tile, std::int64_t item_bytes, StrideMember side, bool is_aligned,
              bool ends_only);

  /// Assigns the offsets of `row`, added to each of `starts`.
  void assign_repeated(const CacheLineList& row, std::span<const std::int64_t> starts);

  operator std::span<const std::int64_t>() const { return {offsets_, offsets_ + size_}; }

 private:
  std::int64_t size_ = 0;
  std::int64_t offsets_[capacity];
};

/// Distributes a tile's prefetches evenly over a kernel's work, since a burst would fill the CPU's
/// miss queue and stall the kernel.
class Prefetcher {
 public:
  struct Schedule {
    std::uintptr_t base = 0;
    const std::int64_t* offsets = nullptr;
    /// Cache lines to prefetch per 2^20 bytes of work.
    std::int64_t prefetch_rate = 0;
    std::int64_t count = 0;
    std::int64_t issued_count = 0;
  };

  static Schedule make_schedule(std::span<const std::int64_t> lines, const Byte* base,
                                std::int64_t work_bytes) {
    const std::int64_t count = std::ssize(lines);
    return {to_address(base), lines.data(), (count << rate_bits) / work_bytes + 1, count};
  }

  Prefetcher(const Schedule& source, const Schedule& destination)
      : source_(source), destination_(destination) {}

  /// Issues the prefetches that are due before the kernel moves `bytes` more bytes.
  [[gnu::always_inline]] void advance(std::int64_t bytes) {
    if ((source_.count | destination_.count) == 0) return;
    work_bytes_ += bytes;
    issue_prefetches(source_);
    issue_prefetches(destination_);
  }

 private:
  static constexpr int rate_bits = 20;

  [[gnu::always_inline]] void issue_prefetches(Schedule& lines) const {
    const std::int64_t due_count =
        std::min(work_bytes_ * lines.prefetch_rate >> rate_bits, lines.count);
    const std::uintptr_t base = lines.base;
    const std::int64_t* offsets = lines.offsets;
    for (std::int64_t i = lines.issued_count; i < due_count; ++i) prefetch_line(base + offsets[i]);
    lines.issued_count = due_count;
  }

  Schedule source_;
  Schedule destination_;
  std::int64_t work_bytes_ = 0;
};

}  // namespace stridewise::copy_internal
