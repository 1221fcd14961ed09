// The kernel that broadcasts one item along a row.

#if defined(STRIDEWISE_FILL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_FILL_INL
#undef STRIDEWISE_FILL_INL
#else
#define STRIDEWISE_FILL_INL
#endif

#include "copy/kernels/move-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace stridewise::copy_internal::HWY_NAMESPACE {

constexpr std::int64_t get_load_bytes(std::int64_t item_bytes) {
  return item_bytes >= 8 ? 8 : item_bytes >= 4 ? 4 : item_bytes >= 2 ? 2 : 1;
}

/// For each item size, the index of each item byte in the result of `load_ends`, repeated.
inline constexpr auto fill_indices = [] {
  std::array<std::array<Byte, cache_line_bytes + block_bytes>, block_bytes + 1> indices = {};
  for (std::int64_t item_bytes = 1; item_bytes <= block_bytes; ++item_bytes) {
    const std::int64_t load_bytes = get_load_bytes(item_bytes);
    for (std::int64_t i = 0; i < cache_line_bytes + block_bytes; ++i) {
      const std::int64_t byte = i % item_bytes;
      indices[item_bytes][i] =
          static_cast<Byte>(byte < load_bytes ? byte : 8 + byte - (item_bytes - load_bytes));
    }
  }
  return indices;
}();

/// The first and the last `sizeof(Word)` bytes of an item, at bytes 0 and 8 of each block.
template <class Word, class D>
HWY_INLINE hn::Vec<D> load_ends(D d, const Byte* item, std::int64_t item_bytes) {
  Word first;
  Word last;
  std::memcpy(&first, item, sizeof first);
  std::memcpy(&last, item + item_bytes - sizeof last, sizeof last);
  const hn::Repartition<std::uint64_t, D> halves;
  return hn::BitCast(d, hn::InterleaveLower(halves, hn::Set(halves, first), hn::Set(halves, last)));
}

template <class D>
HWY_INLINE void fill_rows(D d, Byte* destination, const Byte* source, std::int64_t bytes,
                          const Loop outer, std::int64_t item_bytes) {
  const std::int64_t load_bytes = get_load_bytes(item_bytes);
  const Byte* indices = fill_indices[item_bytes].data();
  const std::int64_t remainder = vector_bytes<D> % item_bytes;
  const std::int64_t last = bytes - vector_bytes<D>;
  const auto head_indices = hn::LoadU(d, indices);
  const auto tail_indices = hn::LoadU(d, indices + item_bytes - remainder);

  for (std::int64_t row = 0; row < outer.extent; ++row) {
    Byte* to = destination + row * outer.destination_stride;
    const Byte* item = source + row * outer.source_stride;
    const auto ends = load_bytes == 8   ? load_ends<std::uint64_t>(d, item, item_bytes)
                      : load_bytes == 4 ? load_ends<std::uint32_t>(d, item, item_bytes)
                      : load_bytes == 2 ? load_ends<std::uint16_t>(d, item, item_bytes)
                                        : load_ends<Byte>(d, item, item_bytes);
    const auto items = hn::TableLookupBytes(ends, head_indices);
    hn::StoreU(items, d, to);
    // Where whole items fill a vector, the stores in the middle can be aligned.
    std::int64_t offset =
        vector_bytes<D> -
        (remainder == 0 ? get_cache_line_offset(to) % vector_bytes<D> & -item_bytes : remainder);
    for (; offset < last; offset += vector_bytes<D> - remainder) hn::StoreU(items, d, to + offset);
    hn::StoreU(hn::TableLookupBytes(ends, tail_indices), d, to + last);
  }
}

/// Uses the widest vector that fits in a row.
template <class D>
void fill_plane(Byte* destination, const Byte* source, const Loop& inner, const Loop& outer,
                std::int64_t item_bytes) {
  const std::int64_t bytes = inner.extent * item_bytes;
  if constexpr (vector_bytes<D> > block_bytes) {
    using Narrower = hn::CappedTag<Byte, vector_bytes<D> / 2>;
    if (bytes < vector_bytes<D>)
      return fill_plane<Narrower>(destination, source, inner, outer, item_bytes);
  }
  fill_rows(D(), destination, source, bytes, outer, item_bytes);
}

}  // namespace stridewise::copy_internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
