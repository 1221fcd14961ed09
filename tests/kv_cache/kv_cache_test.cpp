#include "stridewise/kv_cache.hpp"

#include <array>
#include <numeric>
#include <vector>

#include "stridewise/reference/kv_cache.hpp"
#include "tests/layout/examples.hpp"

namespace stridewise::examples {
namespace {

STRIDEWISE_SUITE(KvCache);

// 5 tokens, 4 heads and 8 dimensions, always in that order of axes.
const Fields nhd = {{5, 4, 8}, {32, 8, 1}};
const Fields hnd = {{5, 4, 8}, {8, 40, 1}};

template <class L>
std::vector<L> make_layers(const std::vector<Fields>& list) {
  std::vector<L> layers;
  layers.reserve(list.size());
  for (const Fields& fields : list) layers.push_back(fields.as<L>().value());
  return layers;
}

TYPED_TEST(KvCache, Validation) {
  const auto expect = [](const std::vector<Fields>& layers, std::string_view expected) {
    expect_result(validate_kv_cache(make_layers<TypeParam>(layers)), expected, "");
  };
  expect({nhd, {{5, 4, 8}, {64, 16, 1}, 8}}, "(5,4,8)");
  expect({{{5, 1, 8}, {8, 999, 1}}}, "(5,1,8)");
  expect({{{0, 8}, {1, 2}}}, "(0,8)");
  expect({}, "bad_argument: KV cache: there are no layers");
  expect({nhd, {{8}, {1}}}, "bad_rank: KV cache, layer 1: needs rank 2 or more, not 1");
  expect({nhd, nhd, hnd},
         "bad_argument: KV cache, layer 2: the strides (8,40,1) of shape (5,4,8) do not descend");
  expect({nhd, {{5, 2, 8}, {16, 8, 1}}},
         "shape_mismatch: KV cache, layer 1: the shape is (5,2,8), but that of layer 0 is (5,4,8)");
  expect(
      {{{16, 8, 64}, {0, 0, 0}}},
      "bad_argument: KV cache, layer 0: the strides (0,0,0) of shape (16,8,64) overlap: each must "
      "step past all the axes after it");
  expect({nhd, {{5, 4, 8}, {31, 8, 1}}}, "bad_argument");
  expect({{{5, 4, 8}, {32, 8, 0}}}, "bad_argument");
  EXPECT_EQ(validate_kv_cache(make_layers<TypeParam>({nhd, nhd})).value().element_count(), 160);
}

TYPED_TEST(KvCache, Format) {
  const auto format = [](const std::vector<Fields>& layers, KvAxes axes = kv_axes::nhd) {
    const Result<KvFormat> found = kv_format(make_layers<TypeParam>(layers), axes);
    return std::string(found ? to_string(*found) : to_string(found.error().code));
  };
  EXPECT_EQ(format({nhd, nhd}), "NHD");
  EXPECT_EQ(format({hnd, hnd}), "HND");
  EXPECT_EQ(format({{{4, 5, 8}, {40, 8, 1}}}, {.token = 1, .head = 0}), "HND");
  EXPECT_EQ(format({{{2, 9, 5, 4, 8}, {160, 320, 8, 40, 1}}}), "HND");
  EXPECT_EQ(format({{{5, 4, 8}, {-32, 8, 1}, 128}}), "NHD");
  EXPECT_EQ(format({{{1, 4, 8}, {1, 8, 1}}}), "both");
  EXPECT_EQ(format({{{5, 1, 8}, {8, max_int64, 1}}}), "both");
  EXPECT_EQ(format({{{0, 4, 8}, {1, 2, 3}}}), "both");
  EXPECT_EQ(format({{{5, 4, 8}, {1, 5, 20}}}), "unknown");
  EXPECT_EQ(format({{{5, 4, 8}, {8, 8, 1}}}), "unknown");
  EXPECT_EQ(format({{{1, 4, 8}, {32, 1, 4}}}), "unknown");
  EXPECT_EQ(format({nhd, hnd}), "shape_mismatch");
  EXPECT_EQ(format({nhd}, {.token = 1, .head = -2}), "bad_axis");
  EXPECT_EQ(format({nhd}, {.token = 3, .head = -2}), "bad_axis");
  EXPECT_EQ(format({{{5, 8}, {8, 1}}}), "bad_rank");
}

TYPED_TEST(KvCache, Shards) {
  const auto expect = [](const Fields& layer, TensorParallel worker, std::string_view expected) {
    expect_result(kv_shard(layer.as<TypeParam>().value(), worker, kv_axes::nhd), expected,
                  layer.format_fields());
  };
  expect(nhd, {0, 1}, "(5,4,8):(32,8,1)+0");
  expect(nhd, {1, 2}, "(5,2,8):(32,8,1)+16");
  expect(hnd, {1, 2}, "(5,2,8):(8,40,1)+80");
  expect(nhd, {5, 8}, "(5,1,8):(32,_,1)+16");
  expect(nhd, {two_62 - 1, two_62}, "(5,1,8):(32,_,1)+24");
  expect(nhd, {0, 3}, "shape_mismatch: KV cache: 4 heads cannot be shared evenly among 3 ranks");
  expect(nhd, {2, 2}, "out_of_bounds: KV cache: rank 2 is out of range for a world size of 2");
  expect(nhd, {0, 0}, "bad_argument");
}

template <class Axes>
concept CanOmitAnAxis =
    requires { Axes{}; } || requires { Axes{.token = 0}; } || requires { Axes{.head = 0}; };
static_assert(!CanOmitAnAxis<KvAxes>);

TYPED_TEST(KvCache, PresetsShardTheHeadAxis) {
  const auto get_shard_extents = [](const Dims& extents, KvAxes axes) {
    return kv_shard(TypeParam::row_major(extents).value(), {1, 2}, axes).value().extents();
  };
  EXPECT_EQ(get_shard_extents({100, 2, 8, 16, 128}, kv_axes::flashinfer_hnd),
            (Dims{100, 2, 4, 16, 128}));
  EXPECT_EQ(get_shard_extents({100, 2, 16, 8, 128}, kv_axes::flashinfer_nhd),
            (Dims{100, 2, 16, 4, 128}));
  EXPECT_EQ(get_shard_extents({2, 100, 16, 8, 128}, kv_axes::vllm_flash_attention),
            (Dims{2, 100, 16, 4, 128}));
  EXPECT_EQ(get_shard_extents({100, 6, 16, 32, 8}, kv_axes::vllm_paged_key),
            (Dims{100, 3, 16, 32, 8}));
  EXPECT_EQ(get_shard_extents({100, 6, 128, 32}, kv_axes::vllm_paged_value),
            (Dims{100, 3, 128, 32}));
  EXPECT_EQ(get_shard_extents({100, 64, 576}, kv_axes::mla), (Dims{100, 64, 576}));
  EXPECT_EQ(get_shard_extents({64, 576}, kv_axes::mla), (Dims{64, 576}));
}

TYPED_TEST(KvCache, ConvertsInPlace) {
  std::array<std::uint16_t, 12> cache{};
  std::iota(cache.begin(), cache.end(), 0);
  const auto bytes = std::as_writable_bytes(std::span(cache));
  const TypeParam tokens_first = TypeParam::row_major({3, 2, 2}).value();

  const auto heads_first =
      convert_kv_cache(bytes, KvFormat::hnd, bytes, tokens_first, 2, kv_axes::nhd);
  expect_result(heads_first, "(3,2,2):(2,6,1)+0", "");
  EXPECT_EQ(cache, (decltype(cache){0, 1, 4, 5, 8, 9, 2, 3, 6, 7, 10, 11}));
  expect_result(convert_kv_cache(bytes, KvFormat::both, bytes, tokens_first, 2, kv_axes::nhd),
                "bad_argument", "");
  expect_result(convert_kv_cache(bytes, KvFormat::nhd, bytes, heads_first.value(), 2, kv_axes::nhd),
                "(3,2,2):(4,2,1)+0", "");
  EXPECT_EQ(cache, (decltype(cache){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
}

}  // namespace
}  // namespace stridewise::examples
