// Kernels that move whole items, and the vector helpers that all kernels share.

#if defined(STRIDEWISE_MOVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_MOVE_INL
#undef STRIDEWISE_MOVE_INL
#else
#define STRIDEWISE_MOVE_INL
#endif

#include <hwy/highway.h>

#include <cstring>
#include <type_traits>

#include "copy/kernels/kernels.hpp"

#define STRIDEWISE_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace stridewise::copy_internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Highway tags for vectors of at most a cache line, two blocks and one block.
using LineTag = hn::CappedTag<Byte, cache_line_bytes>;
using TwoBlockTag = hn::CappedTag<Byte, 2 * block_bytes>;
using BlockTag = hn::CappedTag<Byte, block_bytes>;

template <class D>
inline constexpr std::int64_t vector_bytes = hn::MaxLanes(D());

/// Loads the low block from `low`, and the high block, if the vector has one, from `high`.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const Byte* low, [[maybe_unused]] const Byte* high) {
  if constexpr (vector_bytes<D> <= block_bytes) {
    return hn::LoadU(d, low);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    return hn::Combine(d, hn::LoadU(half, high), hn::LoadU(half, low));
#endif
  }
}

template <class D>
HWY_INLINE void store_blocks(hn::Vec<D> vector, D d, Byte* low, [[maybe_unused]] Byte* high) {
  if constexpr (vector_bytes<D> <= block_bytes) {
    hn::StoreU(vector, d, low);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    hn::StoreU(hn::LowerHalf(half, vector), half, low);
    hn::StoreU(hn::UpperHalf(half, vector), half, high);
#endif
  }
}

HWY_INLINE std::int64_t get_bytes_to_next_line(const Byte* address) {
  return -get_cache_line_offset(address) & (cache_line_bytes - 1);
}

// Policies that move one item of `item_bytes` bytes. `unroll_count` is the number of items, or of
// tile rows, that a kernel moves per iteration.

template <std::int64_t Size>
struct FixedSizeMove {
  static constexpr std::int64_t unroll_count = 4;
  static HWY_INLINE void move(Byte* to, const Byte* from, std::int64_t /*width*/ = Size) {
    if constexpr (Size > block_bytes && vector_bytes<TwoBlockTag> > block_bytes) {
      using D = hn::CappedTag<Byte, Size>;
      STRIDEWISE_UNROLL
      for (std::int64_t i = 0; i < Size; i += vector_bytes<D>) {
        hn::StoreU(hn::LoadU(D(), from + i), D(), to + i);
      }
    } else {
      std::memcpy(to, from, Size);
    }
  }
};

/// For items of `Size` to 2 * `Size` bytes: two moves that may overlap.
template <std::int64_t Size>
struct OverlappingMove {
  static constexpr std::int64_t unroll_count = Size < block_bytes ? 4 : 1;
  static HWY_INLINE void move(Byte* to, const Byte* from, std::int64_t item_bytes) {
    FixedSizeMove<Size>::move(to, from);
    FixedSizeMove<Size>::move(to + item_bytes - Size, from + item_bytes - Size);
  }
};

/// For items of at least a cache line. The inner stores are aligned, because a store across two
/// cache lines costs double.
struct BulkMove {
  static constexpr std::int64_t unroll_count = 1;
  static HWY_INLINE void move(Byte* to, const Byte* from, std::int64_t item_bytes) {
    // memcpy can overwrite whole cache lines without reading them first.
    constexpr std::int64_t min_memcpy_bytes = 8 << 10;
    if (item_bytes >= min_memcpy_bytes) return static_cast<void>(std::memcpy(to, from, item_bytes));
    const std::int64_t last = item_bytes - cache_line_bytes;
    std::int64_t offset = get_bytes_to_next_line(to);
    if (offset != 0) FixedSizeMove<cache_line_bytes>::move(to, from);
    for (; offset < last; offset += cache_line_bytes)
      FixedSizeMove<cache_line_bytes>::move(to + offset, from + offset);
    FixedSizeMove<cache_line_bytes>::move(to + last, from + last);
  }
};

/// For items smaller than a cache line.
struct ShortMove {
  static HWY_INLINE void move(Byte* to, const Byte* from, std::int64_t item_bytes) {
    if (item_bytes >= 32) return OverlappingMove<32>::move(to, from, item_bytes);
    if (item_bytes >= 16) return OverlappingMove<16>::move(to, from, item_bytes);
    if (item_bytes >= 8) return OverlappingMove<8>::move(to, from, item_bytes);
    if (item_bytes >= 4) return OverlappingMove<4>::move(to, from, item_bytes);
    if (item_bytes >= 2) return OverlappingMove<2>::move(to, from, item_bytes);
    if (item_bytes == 1) *to = *from;
  }
};

#if HWY_TARGET != HWY_SCALAR
HWY_INLINE void store_line_non_temporal(Byte* to, const Byte* from) {
  STRIDEWISE_UNROLL
  for (std::int64_t i = 0; i < cache_line_bytes; i += vector_bytes<LineTag>) {
    hn::Stream(hn::LoadU(LineTag(), from + i), LineTag(), to + i);
  }
}

/// A non-temporal store avoids the read that a regular store to an uncached line causes. That helps
/// only for whole cache lines, so the ends of a run use regular stores.
struct NonTemporalMove : BulkMove {
  static HWY_INLINE void move(Byte* to, const Byte* from, std::int64_t item_bytes) {
    std::int64_t offset = std::min(get_bytes_to_next_line(to), item_bytes);
    if (offset != 0) ShortMove::move(to, from, offset);
    for (; offset + cache_line_bytes <= item_bytes; offset += cache_line_bytes)
      store_line_non_temporal(to + offset, from + offset);
    if (offset != item_bytes) ShortMove::move(to + offset, from + offset, item_bytes - offset);
  }
};
#endif

template <class Move, std::int64_t Count>
HWY_INLINE void move_items(Byte* to, const Byte* from, const Loop& loop, std::int64_t first,
                           std::int64_t item_bytes) {
  STRIDEWISE_UNROLL
  for (std::int64_t k = 0; k < Count; ++k) {
    Move::move(to + first * loop.destination_stride + k * loop.destination_stride,
               from + first * loop.source_stride + k * loop.source_stride, item_bytes);
  }
}

// Kernels copy their arguments to locals first: a byte store may alias anything, so the compiler
// would otherwise reload them after each store.

template <class Move>
void move_plane(Byte* destination, const Byte* source, const Loop& inner_argument,
                const Loop& outer_argument, std::int64_t item_bytes) {
  const Loop inner = inner_argument;
  const Loop outer = outer_argument;
  constexpr std::int64_t unroll_count = Move::unroll_count;
  const std::int64_t last = inner.extent - unroll_count;
  for (std::int64_t row = 0; row < outer.extent; ++row) {
    Byte* to = destination + row * outer.destination_stride;
    const Byte* from = source + row * outer.source_stride;
    // Moving an item twice costs less than a remainder loop.
    if (unroll_count > 1 && last < 0) {
      move_items<Move, 2>(
          to, from,
          {2, inner.extent / 2 * inner.source_stride, inner.extent / 2 * inner.destination_stride},
          0, item_bytes);
      move_items<Move, 1>(to, from, inner, inner.extent - 1, item_bytes);
      continue;
    }
    for (std::int64_t i = 0; i < last; i += unroll_count)
      move_items<Move, unroll_count>(to, from, inner, i, item_bytes);
    move_items<Move, unroll_count>(to, from, inner, last, item_bytes);
  }
}

/// Writes `Rows` destination rows at once, which share each lookup in the offset tables.
template <class Move, std::int64_t Rows>
HWY_INLINE void move_rows(const Tile& tile, std::int64_t first, Prefetcher& prefetcher) {
  Byte* to[Rows];
  const Byte* from[Rows];
  STRIDEWISE_UNROLL
  for (std::int64_t k = 0; k < Rows; ++k) {
    to[k] = tile.destination + tile.reading.destination[first + k];
    from[k] = tile.source + tile.reading.source[first + k];
  }
  // For small items a prefetch per item would cost more than the move, so prefetch per row.
  constexpr bool is_bulk = std::is_base_of_v<BulkMove, Move>;
  if constexpr (!is_bulk) prefetcher.advance(tile.writing.count * Rows * tile.item_bytes);
  std::int64_t j = 0;
  if constexpr (Rows > 1) {
    // The CPU combines consecutive stores to one cache line.
    for (; j + 2 <= tile.writing.count; j += 2) {
      const std::int64_t sources[] = {tile.writing.source[j], tile.writing.source[j + 1]};
      const std::int64_t destinations[] = {tile.writing.destination[j],
                                           tile.writing.destination[j + 1]};
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < Rows; ++k) {
        Move::move(to[k] + destinations[0], from[k] + sources[0], tile.item_bytes);
        Move::move(to[k] + destinations[1], from[k] + sources[1], tile.item_bytes);
      }
    }
  }
  for (; j < tile.writing.count; ++j) {
    if constexpr (is_bulk) prefetcher.advance(tile.item_bytes);
    const std::int64_t source = tile.writing.source[j];
    const std::int64_t destination = tile.writing.destination[j];
    STRIDEWISE_UNROLL
    for (std::int64_t k = 0; k < Rows; ++k) {
      Move::move(to[k] + destination, from[k] + source, tile.item_bytes);
    }
  }
}

template <class Move>
void move_tile(const Tile& argument, Prefetcher& prefetcher) {
  const Tile tile = argument;
  std::int64_t i = 0;
  for (; i + Move::unroll_count <= tile.reading.count; i += Move::unroll_count) {
    move_rows<Move, Move::unroll_count>(tile, i, prefetcher);
  }
  if constexpr (Move::unroll_count > 1) {
    for (; i < tile.reading.count; ++i) move_rows<Move, 1>(tile, i, prefetcher);
  }
}

#if HWY_TARGET != HWY_SCALAR
inline void flush_staging_buffer(const FlushArguments& argument, Prefetcher& prefetcher) {
  const FlushArguments flush = argument;
  // A long run is written in chunks, with prefetches in between.
  constexpr std::int64_t chunk_bytes = 16 * cache_line_bytes;
  for (std::int64_t i = 0; i < flush.outer.count; ++i) {
    Byte* const destination = flush.destination + flush.outer.destination[i];
    Byte* const staging = flush.buffer + flush.outer.source[i];
    for (std::int64_t j = 0; j < flush.inner.count; ++j) {
      Byte* to = destination + flush.inner.destination[j];
      Byte* run = staging + flush.inner.source[j];
      std::int64_t begin = flush.has_carry_in ? -get_cache_line_offset(to) : 0;
      const std::int64_t end =
          flush.run_bytes - (flush.has_carry_out ? get_cache_line_offset(to + flush.run_bytes) : 0);
      while (begin < end) {
        const std::int64_t size =
            std::min(end - begin, chunk_bytes - get_cache_line_offset(to + begin));
        prefetcher.advance(size);
        NonTemporalMove::move(to + begin, run + begin, size);
        begin += size;
      }
      if (flush.has_carry_out)
        FixedSizeMove<cache_line_bytes>::move(run - cache_line_bytes,
                                              run + flush.run_bytes - cache_line_bytes);
    }
  }
}
#endif

}  // namespace stridewise::copy_internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
