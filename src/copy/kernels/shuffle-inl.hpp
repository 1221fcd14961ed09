// Kernels that build the destination by permuting bytes.

#if defined(STRIDEWISE_SHUFFLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_SHUFFLE_INL
#undef STRIDEWISE_SHUFFLE_INL
#else
#define STRIDEWISE_SHUFFLE_INL
#endif

#include "copy/kernels/move-inl.hpp"

#define STRIDEWISE_PERMUTES_BYTES (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL)

HWY_BEFORE_NAMESPACE();
namespace stridewise::copy_internal::HWY_NAMESPACE {

// A gather holds the indices and masks that build one window from `Loads` vectors. Constructors are
// user-provided, because GCC does not compile an implicit one for the SIMD target, and NEON's
// vector types have non-trivial constructors.

/// Windows of one block. A two-block vector processes two repeats of the pattern at once.
template <int Loads>
class BlockGather {
 public:
  static constexpr std::int64_t window_bytes = block_bytes;
  static constexpr std::int64_t lane_bytes = 1;
  static constexpr bool has_masked_store = false;
  static constexpr std::int64_t repeats = vector_bytes<TwoBlockTag> / block_bytes;
  using Vector = hn::Vec<TwoBlockTag>;

  HWY_INLINE BlockGather() {}

  HWY_INLINE void set(const ShufflePattern::Window& window) {
    const auto load_index = load(window.load, 0);
    const auto byte_index = load(window.byte_index, 0);
    STRIDEWISE_UNROLL
    for (int k = 0; k < Loads; ++k) {
      indices_[k] = hn::IfThenElse(hn::Eq(load_index, hn::Set(TwoBlockTag(), static_cast<Byte>(k))),
                                   byte_index, hn::Set(TwoBlockTag(), Byte{0x80}));
    }
  }

  static HWY_INLINE Vector load(const Byte* from, std::int64_t second_repeat) {
    return load_blocks(TwoBlockTag(), from, from + second_repeat);
  }

  HWY_INLINE void store(const Vector* loaded, Byte* to, std::int64_t second_repeat) const {
    auto bytes = hn::TableLookupBytesOr0(loaded[0], indices_[0]);
    STRIDEWISE_UNROLL
    for (int k = 1; k < Loads; ++k) {
      bytes = hn::Or(bytes, hn::TableLookupBytesOr0(loaded[k], indices_[k]));
    }
    store_blocks(bytes, TwoBlockTag(), to, to + second_repeat);
  }

 private:
  Vector indices_[Loads];
};

#if STRIDEWISE_PERMUTES_BYTES

/// Windows of a cache line. Highway 1.0.3 has no byte lookup across blocks, hence the intrinsic,
/// which indexes two vectors at once. The store is masked in hardware, so it does not access gaps.
template <int Loads>
class VectorGather {
 public:
  static constexpr std::int64_t window_bytes = cache_line_bytes;
  static constexpr std::int64_t lane_bytes = 1;
  static constexpr bool has_masked_store = true;
  static constexpr std::int64_t repeats = 1;
  using Vector = hn::Vec<LineTag>;

  HWY_INLINE void set(const ShufflePattern::Window& window) {
    const auto load = hn::LoadU(LineTag(), window.load);
    indices_ = hn::Or(hn::LoadU(LineTag(), window.byte_index), hn::ShiftLeft<6>(load));
    store_mask_ = hn::Not(hn::Eq(load, hn::Set(LineTag(), ShufflePattern::gap)));
    STRIDEWISE_UNROLL
    for (int k = 0; k < pairs; ++k) {
      selected_[k] = hn::Eq(hn::ShiftRight<1>(load), hn::Set(LineTag(), static_cast<Byte>(k)));
    }
  }

  static HWY_INLINE Vector load(const Byte* from, std::int64_t /*to_second*/) {
    return hn::LoadU(LineTag(), from);
  }

  HWY_INLINE void store(const Vector* loaded, Byte* to, std::int64_t /*to_second*/) const {
    Vector bytes = look_up(loaded, 0);
    STRIDEWISE_UNROLL
    for (int k = 1; k < pairs; ++k) bytes = hn::IfThenElse(selected_[k], look_up(loaded, k), bytes);
    hn::BlendedStore(bytes, store_mask_, LineTag(), to);
  }

 private:
  static constexpr int pairs = (Loads + 1) / 2;

  HWY_INLINE Vector look_up(const Vector* loaded, int pair) const {
    const int second = std::min(2 * pair + 1, Loads - 1);
    return {_mm512_permutex2var_epi8(loaded[2 * pair].raw, indices_.raw, loaded[second].raw)};
  }

  Vector indices_;
  hn::Mask<LineTag> store_mask_;
  hn::Mask<LineTag> selected_[pairs];
};

#else

/// Windows of a whole vector, whose blocks can exchange lanes of four bytes.
template <int Loads>
class VectorGather {
  using Lanes = hn::Repartition<std::uint32_t, LineTag>;

 public:
  static constexpr std::int64_t window_bytes = vector_bytes<LineTag>;
  static constexpr std::int64_t lane_bytes = 4;
  static constexpr bool has_masked_store = false;
  static constexpr std::int64_t repeats = 1;
  using Vector = hn::Vec<Lanes>;

  HWY_INLINE void set(const ShufflePattern::Window& window) {
    // The index of a lane's last byte, divided by four.
    indices_ = hn::ShiftRight<26>(load(window.byte_index, 0));
    STRIDEWISE_UNROLL
    for (int k = 0; k < Loads; ++k) {
      selected_[k] = hn::Eq(load(window.load, 0), hn::Set(Lanes(), 0x01010101U * k));
    }
  }

  static HWY_INLINE Vector load(const Byte* from, std::int64_t /*to_second*/) {
    return hn::BitCast(Lanes(), hn::LoadU(LineTag(), from));
  }

  HWY_INLINE void store(const Vector* loaded, Byte* to, std::int64_t /*to_second*/) const {
    const auto lane_indices = hn::IndicesFromVec(Lanes(), indices_);
    Vector lanes = hn::TableLookupLanes(loaded[0], lane_indices);
    STRIDEWISE_UNROLL
    for (int k = 1; k < Loads; ++k) {
      lanes = hn::IfThenElse(selected_[k], hn::TableLookupLanes(loaded[k], lane_indices), lanes);
    }
    hn::StoreU(hn::BitCast(LineTag(), lanes), LineTag(), to);
  }

 private:
  Vector indices_;
  hn::Mask<Lanes> selected_[Loads];
};

#endif

/// Windows that share their loads, held in registers.
template <template <int> class Gather, int Windows, int Loads>
class WindowGroup {
 public:
  static constexpr int windows = Windows;
  static constexpr std::int64_t repeats = Gather<Loads>::repeats;

  HWY_INLINE WindowGroup() {}

  HWY_INLINE void set(const ShufflePattern::Window* first) {
    STRIDEWISE_UNROLL
    for (int k = 0; k < Loads; ++k) sources_[k] = first->source[k];
    STRIDEWISE_UNROLL
    for (int i = 0; i < Windows; ++i) {
      gathers_[i].set(first[i]);
      destinations_[i] = first[i].destination;
    }
  }

  HWY_INLINE void copy(Byte* to, const Byte* from, const Loop& second_repeat) const {
    typename Gather<Loads>::Vector loaded[Loads];
    STRIDEWISE_UNROLL
    for (int k = 0; k < Loads; ++k) {
      loaded[k] = Gather<Loads>::load(from + sources_[k], second_repeat.source_stride);
    }
    STRIDEWISE_UNROLL
    for (int i = 0; i < Windows; ++i) {
      gathers_[i].store(loaded, to + destinations_[i], second_repeat.destination_stride);
    }
  }

  /// Prefetches what `copy` would access at these addresses, which may lie outside the buffers.
  HWY_INLINE void prefetch(std::uintptr_t to, std::uintptr_t from) const {
    STRIDEWISE_UNROLL
    for (const std::int64_t offset : sources_) prefetch_line(from + offset);
    STRIDEWISE_UNROLL
    for (const std::int64_t offset : destinations_) prefetch_line(to + offset);
  }

 private:
  Gather<Loads> gathers_[Windows];
  std::int64_t sources_[Loads];
  std::int64_t destinations_[Windows];
};

template <class G>
void shuffle(Byte* destination, const Byte* source, const ShufflePattern& pattern,
             const Loop& repeat_argument, std::span<const Loop> outer_loops) {
  const Loop repeat_loop = repeat_argument;
  const Loop outer = outer_loops.empty() ? unit_loop : outer_loops[0];
  // The two repeats in a vector overlap if the loop is too short for both.
  const std::int64_t repeat_distance =
      G::repeats == 1 ? 0 : std::min(pattern.steps, repeat_loop.extent - pattern.steps);
  const Loop second_repeat = {2, repeat_distance * repeat_loop.source_stride,
                              repeat_distance * repeat_loop.destination_stride};
  const std::int64_t step = pattern.steps + repeat_distance;
  const std::int64_t last = repeat_loop.extent - step;

  // The groups make one pass each over a chunk that stays in the L1 cache. The chunk size is also
  // the prefetch distance.
  constexpr std::int64_t repeats_per_pass = 16;
  const std::int64_t pass_steps = repeats_per_pass * step;
  const std::int64_t pass_rows = ceil_div(pass_steps, repeat_loop.extent);
  const bool is_single_group = pattern.window_count == G::windows;
  const std::int64_t chunk_steps = is_single_group ? repeat_loop.extent : pass_steps;
  const std::int64_t chunk_rows = is_single_group ? outer.extent : pass_rows;
  const bool should_prefetch = pattern.should_prefetch;
  const Loop& prefetch_loop = repeat_loop.extent > pass_steps ? repeat_loop : outer;
  const std::uintptr_t prefetch_distance = repeat_loop.extent > pass_steps ? pass_steps : pass_rows;
  const std::uintptr_t destination_distance = prefetch_distance * prefetch_loop.destination_stride;
  const std::uintptr_t source_distance = prefetch_distance * prefetch_loop.source_stride;

  MultiIndexIterator iterator(outer_loops.subspan(outer_loops.empty() ? 0 : 1));
  do {
    for (std::int64_t first_row = 0; first_row < outer.extent; first_row += chunk_rows) {
      const std::int64_t end_row = std::min(first_row + chunk_rows, outer.extent);
      for (std::int64_t begin = 0; begin < repeat_loop.extent; begin += chunk_steps) {
        const std::int64_t end = std::min(begin + chunk_steps, repeat_loop.extent);
        for (int window = 0; window < pattern.window_count; window += G::windows) {
          G group;
          group.set(pattern.windows + window);
          for (std::int64_t row = first_row; row < end_row; ++row) {
            Byte* to = destination + row * outer.destination_stride;
            const Byte* from = source + row * outer.source_stride;
            std::int64_t i = begin;
            for (; i < end - step; i += step) {
              if (should_prefetch) {
                group.prefetch(
                    to_address(to + i * repeat_loop.destination_stride) + destination_distance,
                    to_address(from + i * repeat_loop.source_stride) + source_distance);
              }
              group.copy(to + i * repeat_loop.destination_stride,
                         from + i * repeat_loop.source_stride, second_repeat);
            }
            i = std::min(i, last);
            to += i * repeat_loop.destination_stride;
            from += i * repeat_loop.source_stride;
            if (should_prefetch)
              group.prefetch(to_address(to) + destination_distance,
                             to_address(from) + source_distance);
            group.copy(to, from, second_repeat);
          }
        }
      }
    }
  } while (iterator.advance(destination, source));
}

}  // namespace stridewise::copy_internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
