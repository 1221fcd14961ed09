// If a feature has two interpretations, a step has it under either, because a false positive costs
// more than a skipped case.

#include "oracle/views/features.hpp"

#include <algorithm>
#include <array>

#include "generate/step_fields.hpp"
#include "oracle/views/op_info.hpp"

namespace stridewise::oracle {
namespace {

using enum Feature;

constexpr auto feature_names = std::to_array<std::string_view>({"steps",
                                                                "negative_steps",
                                                                "negative_strides",
                                                                "negative_axes",
                                                                "negative_indices",
                                                                "negative_extents",
                                                                "out_of_range_slices",
                                                                "empty",
                                                                "wild_unused_strides",
                                                                "overlapping_copy",
                                                                "empty_unflatten",
                                                                "checks",
                                                                "squeeze_any_extent",
                                                                "scalar_axes",
                                                                "broadcast_minus_one",
                                                                "any_negative_infers",
                                                                "clamped_index",
                                                                "huge_empty",
                                                                "bad_rank",
                                                                "bad_axis",
                                                                "bad_argument",
                                                                "shape_mismatch",
                                                                "overflow",
                                                                "out_of_bounds",
                                                                "needs_copy",
                                                                "huge",
                                                                "scalar",
                                                                "high_rank",
                                                                "large",
                                                                "contiguous",
                                                                "scattered",
                                                                "intermittent",
                                                                "at_exit",
                                                                "result_layout",
                                                                "past_limit"});
static_assert(feature_names.size() == static_cast<std::size_t>(past_limit) + 1);

constexpr std::size_t max_common_rank = 4;
constexpr std::int64_t min_large_count = 1000;
/// From here on, a sum of two arguments can exceed int32.
constexpr std::uint64_t min_huge_argument = std::uint64_t{1} << 30U;

bool product_exceeds_int32(std::uint64_t a, std::uint64_t b) {
  return __uint128_t{a} * b > int32_max;
}

/// The largest stride that a library may have for a layout, unused ones included.
std::uint64_t get_max_stride(const reference::Layout& layout) {
  std::uint64_t max_stride = volume(layout.extents());
  for (const std::int64_t stride : layout.strides())
    max_stride = std::max(max_stride, magnitude(stride));
  return max_stride;
}

}  // namespace

std::vector<std::string_view> get_feature_names(FeatureSet features) {
  std::vector<std::string_view> names;
  for (unsigned i = 0; i < feature_names.size(); ++i) {
    if (features.has(static_cast<Feature>(i))) names.push_back(feature_names[i]);
  }
  return names;
}

std::string_view get_first_feature_name(FeatureSet features) {
  unsigned i = 0;
  while (!features.has(static_cast<Feature>(i))) ++i;
  return feature_names.at(i);
}

std::optional<Feature> find_feature(std::string_view name) {
  const auto* found = std::ranges::find(feature_names, name);
  if (found == feature_names.end()) return std::nullopt;
  return static_cast<Feature>(found - feature_names.begin());
}

FeatureSet get_size_features(const reference::Layout& layout, std::int64_t itemsize) {
  const std::int64_t count = volume(layout.extents());
  const bool is_empty = std::ranges::count(layout.extents(), 0) > 0;
  // Every address is at most this, and no term of it overflows 128 bits.
  __uint128_t address_bound = magnitude(layout.offset()) + __uint128_t{1};
  for (std::size_t i = 0; i < layout.rank() && !is_empty; ++i) {
    if (layout.strides()[i] <= 0) continue;
    address_bound += __uint128_t{magnitude(layout.strides()[i])} * (layout.extents()[i] - 1);
  }
  FeatureSet features;
  features.add(empty, is_empty);
  features.add(scalar, layout.is_scalar());
  features.add(high_rank, layout.rank() > max_common_rank);
  features.add(large, count >= min_large_count);
  features.add(huge,
               product_exceeds_int32(get_max_stride(layout), itemsize) ||
                   product_exceeds_int32(static_cast<std::uint64_t>(address_bound), itemsize));
  return features;
}

FeatureSet get_argument_features(const Step& step, const reference::Layout& before,
                                 std::int64_t itemsize) {
  FeatureSet features = get_op_features(step, before);
  for_each_integer(step, [&](Role role, std::int64_t value) {
    features.add(huge, magnitude(value) >= min_huge_argument);
    features.add(past_limit, value < int32_min || value > int32_max);
    if (role == Role::step || role == Role::diagonal_offset) {
      // The reference gives 0 for an unused product that does not fit, so it is taken here.
      const std::uint64_t bytes = std::min<std::uint64_t>(get_max_stride(before), int32_max) *
                                  std::min(itemsize, int32_max);
      features.add(past_limit, features.has(wild_unused_strides) &&
                                   product_exceeds_int32(magnitude(value), bytes));
    }
    if (role == Role::step) {
      features.add(steps, value != 1);
      if (value < 0) features |= {negative_steps, negative_strides};
    } else if (value == 0) {
      features.add(empty, is_extent(role));
    } else if (value < 0) {
      features.add(negative_axes, role == Role::axis);
      features.add(negative_extents, is_extent(role));
      features.add(negative_strides, role == Role::stride);
      features.add(negative_indices, role == Role::index || role == Role::diagonal_offset);
    }
  });
  return features;
}

FeatureSet get_error_features(const Step& step, const reference::Layout& before, ErrorCode code) {
  FeatureSet features = {checks};
  features.add(static_cast<Feature>(static_cast<unsigned>(bad_rank) + static_cast<unsigned>(code)));
  features.add(huge, code == ErrorCode::overflow);
  const OpTraits traits = get_op_traits(step);
  if (traits.leniency && traits.leniency->code == code) features.add(traits.leniency->feature);

  bool has_zero = before.is_empty();
  bool wraps = code == ErrorCode::overflow;
  for_each_integer(step, [&](Role role, std::int64_t value) {
    if (role == Role::axis) {
      features.add(scalar_axes, before.is_scalar() && (value == 0 || value == -1));
    } else if (is_extent(role)) {
      features.add(broadcast_minus_one, traits.extent_rule == ExtentRule::broadcast && value == -1);
      features.add(any_negative_infers, traits.extent_rule == ExtentRule::infer && value < -1);
      has_zero |= value == 0;
    }
  });
  for_each_list(step, [&](Role role, const Dims& list) {
    wraps |= role == Role::shape && volume(list) > int32_max;
  });
  features.add(huge, wraps);
  features.add(huge_empty, has_zero && code == ErrorCode::overflow);
  return features;
}

}  // namespace stridewise::oracle
