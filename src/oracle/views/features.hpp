#pragma once

// The features of a step. A dialect excludes cases by them, and a signature distinguishes bugs by
// them.

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "stridewise/oracle/case.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::oracle {

enum class Feature : unsigned {
  // What a library may lack.
  steps,
  negative_steps,
  negative_strides,
  negative_axes,
  negative_indices,
  negative_extents,
  out_of_range_slices,
  empty,
  wild_unused_strides,
  overlapping_copy,
  empty_unflatten,
  checks,  ///< The step is invalid.
  // Where it may be lenient.
  squeeze_any_extent,
  scalar_axes,
  broadcast_minus_one,
  any_negative_infers,
  clamped_index,
  huge_empty,
  // Why the step is invalid, in the order of ErrorCode.
  bad_rank,
  bad_axis,
  bad_argument,
  shape_mismatch,
  overflow,
  out_of_bounds,
  needs_copy,
  // Only for signatures.
  huge,
  scalar,
  high_rank,
  large,
  contiguous,
  scattered,
  intermittent,
  at_exit,
  result_layout,
  past_limit,  ///< A rejection is a limit of the library, not a finding.
};

class FeatureSet {
 public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }

  constexpr FeatureSet& add(Feature feature, bool when = true) {
    bits_ |= std::uint64_t{when} << static_cast<unsigned>(feature);
    return *this;
  }
  constexpr bool has(Feature feature) const { return includes({feature}); }
  constexpr bool includes(FeatureSet other) const { return (other.bits_ & ~bits_) == 0; }
  constexpr bool any() const { return bits_ != 0; }
  constexpr int count() const { return std::popcount(bits_); }

  constexpr FeatureSet& operator|=(FeatureSet other) { return *this = *this | other; }
  constexpr FeatureSet operator|(FeatureSet other) const { return of(bits_ | other.bits_); }
  constexpr FeatureSet operator&(FeatureSet other) const { return of(bits_ & other.bits_); }
  constexpr FeatureSet operator-(FeatureSet other) const { return of(bits_ & ~other.bits_); }
  auto operator<=>(const FeatureSet&) const = default;

  /// From `first` to `last`.
  static constexpr FeatureSet between(Feature first, Feature last) {
    return of((std::uint64_t{2} << static_cast<unsigned>(last)) -
              (std::uint64_t{1} << static_cast<unsigned>(first)));
  }

 private:
  static constexpr FeatureSet of(std::uint64_t bits) {
    FeatureSet features;
    features.bits_ = bits;
    return features;
  }

  std::uint64_t bits_ = 0;
};

std::vector<std::string_view> get_feature_names(FeatureSet features);
std::string_view get_first_feature_name(FeatureSet features);
std::optional<Feature> find_feature(std::string_view name);

/// The features that a layout has by its size and rank.
FeatureSet get_size_features(const reference::Layout& layout, std::int64_t itemsize);

/// The features that a step has by its arguments, given the layout that it applies to.
FeatureSet get_argument_features(const Step& step, const reference::Layout& before,
                                 std::int64_t itemsize);

/// The features that an invalid step has by the reason for it.
FeatureSet get_error_features(const Step& step, const reference::Layout& before, ErrorCode code);

}  // namespace stridewise::oracle
