#pragma once

// The types that describe attention (KV) caches, shared by both implementations.

#include <cstdint>
#include <string_view>

#include "stridewise/export.hpp"

namespace stridewise {

/// An axis number. It has no default, so that a KvAxes which omits one does not compile.
struct KvAxis {
  constexpr KvAxis(std::int64_t axis_number) : number(axis_number) {}
  constexpr operator std::int64_t() const { return number; }

  std::int64_t number;
};

/// For `KvAxes::head`: all heads share the cache, as in multi-head latent attention (MLA).
inline constexpr std::int64_t no_head_axis = INT64_MIN;

/// Which axes of a cache count tokens (N), heads (H) and the dimension within a head (D). Strides
/// cannot tell them apart, so the caller must.
struct KvAxes {
  KvAxis token;
  KvAxis head;
  KvAxis dimension = -1;
};

/// The axes of common cache shapes.
namespace kv_axes {

/// (..., tokens, heads, dimension)
inline constexpr KvAxes nhd = {.token = -3, .head = -2};
/// (..., heads, tokens, dimension)
inline constexpr KvAxes hnd = {.token = -2, .head = -3};
/// (..., tokens, dimension)
inline constexpr KvAxes mla = {.token = -2, .head = no_head_axis};
/// (pages, 2, tokens, heads, dimension)
inline constexpr KvAxes flashinfer_nhd = nhd;
/// (pages, 2, heads, tokens, dimension)
inline constexpr KvAxes flashinfer_hnd = hnd;
/// (2, pages, tokens, heads, dimension)
inline constexpr KvAxes vllm_flash_attention = nhd;
/// (pages, heads, dimension / x, tokens, x)
inline constexpr KvAxes vllm_paged_key = {.token = -2, .head = -4, .dimension = -3};
/// (pages, heads, dimension, tokens)
inline constexpr KvAxes vllm_paged_value = {.token = -1, .head = -3, .dimension = -2};

}  // namespace kv_axes

/// The order of those three axes in memory, from slowest to fastest, unit axes aside.
enum class KvFormat {
  nhd,
  hnd,
  both,     ///< There is one token, at most one head, or no element at all.
  unknown,  ///< Any other order, or equal strides.
};

/// "NHD", "HND", "both" or "unknown".
STRIDEWISE_API std::string_view to_string(KvFormat format);

/// Worker number `rank` of the `world_size` that share a model's heads.
struct TensorParallel {
  std::int64_t rank = 0;
  std::int64_t world_size = 1;
};

}  // namespace stridewise
