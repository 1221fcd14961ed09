// Compiles the kernels for each SIMD target: foreach_target.h includes this file once per target.

#include <cstring>
#include <limits>
#include <utility>

#include "copy/kernels/kernels.hpp"

// SSE4 adds nothing that a copy needs. The first AVX-512 processors cannot permute bytes, and slow
// their clock for wide vectors, so they get AVX2. SVE's vectors cannot be held in arrays.
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS \
  (HWY_SSE4 | HWY_AVX3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "copy/kernels/targets.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "copy/kernels/move-inl.hpp"
#if HWY_TARGET != HWY_SCALAR
#include "copy/kernels/fill-inl.hpp"
#include "copy/kernels/shuffle-inl.hpp"
#include "copy/kernels/transpose-inl.hpp"
#endif

namespace stridewise::copy_internal::HWY_NAMESPACE {

template <class... Moves>
void add_moves(Kernels& kernels) {
  kernels.move_plane = {move_plane<Moves>...};
  kernels.move_tile = {move_tile<Moves>...};
}

#if HWY_TARGET != HWY_SCALAR
template <std::int64_t ItemBytes, std::size_t Class = 0>
void add_transposes(Kernels& kernels) {
  constexpr std::int64_t size = get_square_bytes(Class);
  // A square of few items is no faster than moves, especially with rows from an offset table.
  constexpr std::int64_t items = size / ItemBytes;
  if constexpr (items > 2 || ItemBytes < block_bytes) {
    kernels.transpose_plane[Class][get_lane_class(ItemBytes)] = transpose_plane<ItemBytes, size>;
  }
  if constexpr (items > 2) {
    kernels.transpose_tile[Class][get_lane_class(ItemBytes)] =
        transpose_tile<ItemBytes, size, false>;
  }
  if constexpr (size == cache_line_bytes) {
    kernels.transpose_non_temporal[get_lane_class(ItemBytes)] =
        transpose_tile<ItemBytes, size, true>;
  } else {
    add_transposes<ItemBytes, Class + 1>(kernels);
  }
}

template <template <int> class Gather, std::size_t Index = 0>
void add_shuffles(ShuffleKernelSet& shuffle_set) {
  using G = Gather<1>;
  if constexpr (Index == 0) shuffle_set = {G::window_bytes, G::lane_bytes, G::has_masked_store};
  if constexpr (Index < group_shapes.size()) {
    constexpr GroupShape shape = group_shapes[Index];
    // Lane lookups are slow enough that BlockGather is faster for more than two loads.
    if constexpr (G::lane_bytes == 1 || shape.loads <= 2) {
      shuffle_set.kernels[Index] = shuffle<WindowGroup<Gather, shape.windows, shape.loads>>;
    }
    add_shuffles<Gather, Index + 1>(shuffle_set);
  }
}
#endif

Kernels make_kernels() {
  Kernels kernels = {.target = hwy::TargetName(HWY_TARGET)};
  add_moves<FixedSizeMove<1>, FixedSizeMove<2>, OverlappingMove<2>, FixedSizeMove<4>,
            OverlappingMove<4>, FixedSizeMove<8>, OverlappingMove<8>, FixedSizeMove<16>,
            OverlappingMove<16>, OverlappingMove<32>, BulkMove>(kernels);
#if HWY_TARGET != HWY_SCALAR
  kernels.has_vectors = true;
  kernels.move_plane_non_temporal = move_plane<NonTemporalMove>;
  kernels.fill_plane = fill_plane<LineTag>;
  kernels.move_tile_non_temporal = move_tile<NonTemporalMove>;
  kernels.flush = flush_staging_buffer;
  add_transposes<1>(kernels);
  add_transposes<2>(kernels);
  add_transposes<4>(kernels);
  add_transposes<8>(kernels);
  add_transposes<16>(kernels);
  kernels.transpose_padded = {nullptr, transpose_padded<2>, transpose_padded<4>,
                              transpose_padded<8>};
#if HWY_CAP_GE256
  add_shuffles<VectorGather>(kernels.shuffle_sets[0]);
#endif
#if !STRIDEWISE_PERMUTES_BYTES
  add_shuffles<BlockGather>(kernels.shuffle_sets[1]);
#endif
#endif
  return kernels;
}

const Kernels* get_target_kernels() {
  static const Kernels kernels = make_kernels();
  return &kernels;
}

}  // namespace stridewise::copy_internal::HWY_NAMESPACE

#if HWY_ONCE
namespace stridewise::copy_internal {

HWY_EXPORT(get_target_kernels);

const Kernels& select_best_kernels() { return *HWY_DYNAMIC_DISPATCH(get_target_kernels)(); }

void fence_non_temporal_stores() { hwy::FlushStream(); }

}  // namespace stridewise::copy_internal
#endif
