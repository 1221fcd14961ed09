#pragma once

// What the view check must know about an operation, beyond its fields and its reference result.

#include <optional>

#include "oracle/views/features.hpp"

namespace stridewise::oracle {

/// Where in a chain the protocol allows an operation.
enum class ChainPosition { any, first, before_any_copy };

/// What other libraries take a negative extent among the arguments to mean.
enum class ExtentRule { none, broadcast, infer };

/// An error that some libraries do not raise by design, and the name for that in a dialect.
struct Leniency {
  ErrorCode code;
  Feature feature;
};

struct OpTraits {
  ChainPosition position;
  /// The axes that a valid step adds; 0 where a list among its arguments gives the rank.
  std::int64_t rank_change;
  ExtentRule extent_rule = ExtentRule::none;
  std::optional<Leniency> leniency = std::nullopt;
};

OpTraits get_op_traits(const Step& step);

/// The features that the roles of its fields do not imply.
FeatureSet get_op_features(const Step& step, const reference::Layout& before);

/// Single steps of other kinds with the same result on `before`.
Chain get_equivalent_steps(const Step& step, const reference::Layout& before);

}  // namespace stridewise::oracle
