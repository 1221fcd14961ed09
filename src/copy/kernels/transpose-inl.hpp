// In-register transposes. A remainder is covered by moving the last square back so that it overlaps
// the previous one, which writes some items twice but no byte outside the destination.

#if defined(STRIDEWISE_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_TRANSPOSE_INL
#undef STRIDEWISE_TRANSPOSE_INL
#else
#define STRIDEWISE_TRANSPOSE_INL
#endif

#include "copy/kernels/move-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridewise::copy_internal::HWY_NAMESPACE {

/// The offsets of evenly spaced rows, with the interface of an offset table.
struct StridedRows {
  std::int64_t stride;
  HWY_INLINE std::int64_t operator[](std::int64_t row) const { return row * stride; }
};

/// Iterates over the start indices of ranges of `size` items that cover each run. A run has at
/// least `size` items, and its last range may overlap the previous one.
class CoverIterator {
 public:
  HWY_INLINE CoverIterator(std::int64_t count, std::int64_t run_length, std::int64_t size)
      : count_(count), run_length_(run_length), size_(size), run_end_(run_length) {}
  HWY_INLINE CoverIterator(const TileOffsets& offsets, std::int64_t size)
      : CoverIterator(offsets.count, offsets.run_length, size) {}

  HWY_INLINE bool has_next() const { return next_ < count_; }
  HWY_INLINE std::int64_t get_start() const { return std::min(next_, run_end_ - size_); }
  HWY_INLINE std::int64_t get_run_end() const { return run_end_; }
  HWY_INLINE void advance() {
    next_ += size_;
    if (next_ >= run_end_) {
      next_ = run_end_;
      run_end_ += run_length_;
    }
  }

 private:
  std::int64_t count_;
  std::int64_t run_length_;
  std::int64_t size_;
  std::int64_t run_end_;
  std::int64_t next_ = 0;
};

/// Transposes the lanes within each column of blocks. Each perfect shuffle rotates the bits of
/// (row, lane) by one.
template <std::int64_t ItemBytes, class D>
HWY_INLINE void transpose_lanes(D d, hn::Vec<D>* rows) {
  if constexpr (ItemBytes < block_bytes) {
    constexpr std::int64_t block_lanes = block_bytes / ItemBytes;
    constexpr int rounds = std::countr_zero<std::uint64_t>(block_lanes);
    const hn::Repartition<hwy::UnsignedFromSize<ItemBytes>, D> lanes;
    STRIDEWISE_UNROLL
    for (std::int64_t round = 0; round < rounds; ++round) {
      hn::Vec<D> next[block_lanes];
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < block_lanes / 2; ++k) {
        const auto first = hn::BitCast(lanes, rows[k]);
        const auto second = hn::BitCast(lanes, rows[k + block_lanes / 2]);
        next[2 * k] = hn::BitCast(d, hn::InterleaveLower(lanes, first, second));
        next[2 * k + 1] = hn::BitCast(d, hn::InterleaveUpper(lanes, first, second));
      }
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < block_lanes; ++k) rows[k] = next[k];
    }
  }
}

/// Transposes the blocks of N vectors of N blocks each.
template <class D>
HWY_INLINE void transpose_blocks(D d, hn::Vec<D>* rows) {
  constexpr std::int64_t half = vector_bytes<D> / block_bytes / 2;
  if constexpr (half > 0) {
    STRIDEWISE_UNROLL
    for (std::int64_t k = 0; k < half; ++k) {
      const auto first = rows[k];
      rows[k] = hn::ConcatLowerLower(d, rows[k + half], first);
      rows[k + half] = hn::ConcatUpperUpper(d, rows[k + half], first);
    }
  }
  if constexpr (half > 1) {
    const hn::Repartition<std::uint64_t, D> lanes;
    STRIDEWISE_UNROLL
    for (std::int64_t k = 0; k < 4; k += 2) {
      const auto first = hn::BitCast(lanes, rows[k]);
      const auto second = hn::BitCast(lanes, rows[k + 1]);
      rows[k] = hn::BitCast(d, hn::OddEvenBlocks(hn::SwapAdjacentBlocks(second), first));
      rows[k + 1] = hn::BitCast(d, hn::OddEvenBlocks(second, hn::SwapAdjacentBlocks(first)));
    }
  }
}

/// Transposes a square of `ItemBytes`-byte items in rows of `Size` bytes. Each row is read once and
/// written once, so a power-of-two pitch that maps all rows to one cache set does no harm.
template <std::int64_t ItemBytes, std::int64_t Size, bool IsNonTemporal = false>
class Square {
 public:
  static constexpr std::int64_t items = Size / ItemBytes;

  template <class Rows>
  static HWY_INLINE void copy(Byte* destination, Rows destination_rows, const Byte* source,
                              Rows source_rows) {
    Square square;
    if constexpr (fits_registers) {
      STRIDEWISE_UNROLL
      for (std::int64_t band = 0; band < bands; ++band) square.read_band(band, source, source_rows);
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < block_lanes; ++k)
        square.write_rows(k, destination, destination_rows);
    } else {
      _Pragma("GCC unroll 1") for (std::int64_t band = 0; band < bands; ++band)
          square.read_band(band, source, source_rows);
      _Pragma("GCC unroll 1") for (std::int64_t k = 0; k < block_lanes; ++k)
          square.write_rows(k, destination, destination_rows);
    }
  }

 private:
  using D = hn::CappedTag<Byte, Size>;
  /// A band is as many source rows as fill one block of each destination row.
  static constexpr std::int64_t block_lanes = block_bytes / ItemBytes;
  static constexpr std::int64_t bands = Size / block_bytes;
  static constexpr std::int64_t row_vectors = Size / vector_bytes<D>;
  static constexpr std::int64_t blocks = vector_bytes<D> / block_bytes;
  static constexpr bool fits_registers = items * row_vectors <= 16;

  HWY_INLINE Square() {}  // An implicit one would not be compiled for the target.

  template <class Rows>
  HWY_INLINE void read_band(std::int64_t band, const Byte* source, Rows source_rows) {
    STRIDEWISE_UNROLL
    for (std::int64_t column = 0; column < row_vectors; ++column) {
      hn::Vec<D> rows[block_lanes];
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < block_lanes; ++k) {
        rows[k] =
            hn::LoadU(D(), source + source_rows[band * block_lanes + k] + column * vector_bytes<D>);
      }
      transpose_lanes<ItemBytes>(D(), rows);
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < block_lanes; ++k) vectors_[k][column][band] = rows[k];
    }
  }

  /// Writes row `k` of each band of the destination.
  template <class Rows>
  HWY_INLINE void write_rows(std::int64_t k, Byte* destination, Rows destination_rows) {
    STRIDEWISE_UNROLL
    for (std::int64_t column = 0; column < row_vectors; ++column) {
      hn::Vec<D> pieces[bands];
      STRIDEWISE_UNROLL
      for (std::int64_t band = 0; band < bands; ++band) pieces[band] = vectors_[k][column][band];
      STRIDEWISE_UNROLL
      for (std::int64_t i = 0; i < row_vectors; ++i) transpose_blocks(D(), pieces + i * blocks);
      STRIDEWISE_UNROLL
      for (std::int64_t block = 0; block < blocks; ++block) {
        Byte* row = destination + destination_rows[(column * blocks + block) * block_lanes + k];
        STRIDEWISE_UNROLL
        for (std::int64_t i = 0; i < row_vectors; ++i) {
          if constexpr (IsNonTemporal) {
            hn::Stream(pieces[i * blocks + block], D(), row + i * vector_bytes<D>);
          } else {
            hn::StoreU(pieces[i * blocks + block], D(), row + i * vector_bytes<D>);
          }
        }
      }
    }
  }

  hn::Vec<D> vectors_[block_lanes][row_vectors][bands];
};

/// If long rows all have the same cache line offset, the second square starts at the next line
/// boundary. One extra square costs less than every access spanning two cache lines.
template <std::int64_t ItemBytes, std::int64_t Size>
HWY_INLINE std::int64_t get_second_start(const Byte* row, std::int64_t pitch, std::int64_t items) {
  if (Size < cache_line_bytes || pitch % cache_line_bytes != 0 ||
      items * ItemBytes < 8 * cache_line_bytes)
    return Size / ItemBytes;
  const std::int64_t items_before_line = get_bytes_to_next_line(row) / ItemBytes;
  return items_before_line == 0 ? Size / ItemBytes : items_before_line;
}

template <std::int64_t ItemBytes, std::int64_t Size>
void transpose_plane(Byte* destination, const Byte* source, const Loop& inner, const Loop& outer,
                     std::int64_t /*width*/) {
  using S = Square<ItemBytes, Size>;
  const StridedRows source_rows = {inner.source_stride};
  const StridedRows destination_rows = {outer.destination_stride};
  const std::int64_t last_i = outer.extent - S::items;
  const std::int64_t last_j = inner.extent - S::items;
  const std::int64_t second_i =
      get_second_start<ItemBytes, Size>(source, inner.source_stride, outer.extent);
  const std::int64_t second_j =
      get_second_start<ItemBytes, Size>(destination, outer.destination_stride, inner.extent);
  for (std::int64_t i = 0;; i = std::min(i == 0 ? second_i : i + S::items, last_i)) {
    for (std::int64_t j = 0;; j = std::min(j == 0 ? second_j : j + S::items, last_j)) {
      S::copy(destination + destination_rows[i] + j * ItemBytes, destination_rows,
              source + source_rows[j] + i * ItemBytes, source_rows);
      if (j == last_j) break;
    }
    if (i == last_i) break;
  }
}

template <std::int64_t ItemBytes, std::int64_t Size, bool IsNonTemporal>
void transpose_tile(const Tile& argument, Prefetcher& prefetcher) {
  using S = Square<ItemBytes, Size, IsNonTemporal>;
  const Tile tile = argument;
  for (CoverIterator i(tile.reading, S::items); i.has_next(); i.advance()) {
    const Byte* source = tile.source + tile.reading.source[i.get_start()];
    const std::int64_t* destination_rows = tile.reading.destination + i.get_start();
    if constexpr (S::items * Size < 256) prefetcher.advance(tile.writing.count * Size);
    for (CoverIterator j(tile.writing, S::items); j.has_next(); j.advance()) {
      if constexpr (S::items * Size >= 256) prefetcher.advance(S::items * Size);
      S::copy(tile.destination + tile.writing.destination[j.get_start()], destination_rows, source,
              tile.writing.source + j.get_start());
    }
  }
}

/// Pads each item to a lane, transposes the lanes, and packs them again. The high blocks come from
/// later rows, so no byte crosses between blocks.
template <std::int64_t Lane>
void transpose_padded(const Tile& argument, Prefetcher& prefetcher) {
  constexpr std::int64_t block_lanes = block_bytes / Lane;
  constexpr std::int64_t length = vector_bytes<TwoBlockTag> / Lane;
  const Tile tile = argument;
  // Never above a lane; the clamp tells the compiler so.
  const std::int64_t item_bytes = std::clamp<std::int64_t>(tile.item_bytes, 1, Lane);
  const std::int64_t pitch = tile.reading.source[1];
  const std::int64_t packed_bytes = block_lanes * item_bytes;
  alignas(block_bytes) Byte spread_bytes[block_bytes] = {};
  alignas(block_bytes) Byte pack_bytes[block_bytes] = {};
  for (std::int64_t item = 0; item < block_lanes; ++item) {
    for (std::int64_t byte = 0; byte < item_bytes; ++byte) {
      spread_bytes[item * Lane + byte] = static_cast<Byte>(item * pitch + byte);
      pack_bytes[item * item_bytes + byte] = static_cast<Byte>(item * Lane + byte);
    }
  }
  const auto pack = hn::LoadDup128(TwoBlockTag(), pack_bytes);

  for (CoverIterator i(tile.reading, block_lanes); i.has_next(); i.advance()) {
    // A block is larger than its items, so near the end of a run the load starts earlier.
    const std::int64_t remaining_bytes = (i.get_run_end() - 1 - i.get_start()) * pitch + item_bytes;
    const std::int64_t load_shift = std::max<std::int64_t>(block_bytes - remaining_bytes, 0);
    const auto spread = hn::Add(hn::LoadDup128(TwoBlockTag(), spread_bytes),
                                hn::Set(TwoBlockTag(), static_cast<Byte>(load_shift)));
    const Byte* source = tile.source + (tile.reading.source[i.get_start()] - load_shift);
    std::int64_t destination_rows[block_lanes];
    std::copy_n(tile.reading.destination + i.get_start(), block_lanes, destination_rows);
    prefetcher.advance(tile.writing.count * packed_bytes);

    for (CoverIterator j(tile.writing, length); j.has_next(); j.advance()) {
      const std::int64_t* source_rows = tile.writing.source + j.get_start();
      hn::Vec<TwoBlockTag> rows[block_lanes];
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < block_lanes; ++k) {
        const auto loaded = load_blocks(TwoBlockTag(), source + source_rows[k],
                                        source + source_rows[k + length - block_lanes]);
        rows[k] = hn::TableLookupBytes(loaded, spread);
      }
      transpose_lanes<Lane>(TwoBlockTag(), rows);
      Byte* low = tile.destination + tile.writing.destination[j.get_start()];
      const std::int64_t high = (length - block_lanes) * item_bytes;
      // A store may overwrite the following items of the run, since those are written later.
      const bool may_overrun = high + block_bytes <= (j.get_run_end() - j.get_start()) * item_bytes;
      STRIDEWISE_UNROLL
      for (std::int64_t k = 0; k < block_lanes; ++k) {
        Byte scratch[2 * block_bytes];
        Byte* to = may_overrun ? low + destination_rows[k] : scratch;
        store_blocks(hn::TableLookupBytes(rows[k], pack), TwoBlockTag(), to, to + high);
        if (!may_overrun) ShortMove::move(low + destination_rows[k], scratch, high + packed_bytes);
      }
    }
  }
}

}  // namespace stridewise::copy_internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
