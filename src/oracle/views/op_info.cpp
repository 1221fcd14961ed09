#include "oracle/views/op_info.hpp"

#include <algorithm>
#include <numeric>

#include "generate/step_fields.hpp"

namespace stridewise::oracle {

namespace {

using enum Feature;
using enum ChainPosition;

bool has_axis(const reference::Layout& layout, std::int64_t axis) {
  return axis >= -std::ssize(layout.extents()) && axis < std::ssize(layout.extents());
}

std::size_t normalize_axis(const reference::Layout& layout, std::int64_t axis) {
  return axis < 0 ? axis + std::ssize(layout.extents()) : axis;
}

/// 0 if there is no such axis.
std::int64_t get_extent(const reference::Layout& layout, std::int64_t axis) {
  return has_axis(layout, axis) ? layout.extents()[normalize_axis(layout, axis)] : 0;
}

bool is_step_beyond_extent(std::int64_t step, std::int64_t n) {
  return magnitude(step) > static_cast<std::uint64_t>(std::max<std::int64_t>(n, 1));
}

FeatureSet get_range_features(const Range& range, std::int64_t n) {
  const bool forward = range.step.value_or(1) >= 0;
  const auto clamps = [&](const std::optional<std::int64_t>& bound) {
    return bound && (*bound < -n || *bound > (forward ? n : n - 1));
  };
  const auto position = [&](std::int64_t bound) { return bound < 0 ? bound + n : bound; };
  FeatureSet features;
  features.add(wild_unused_strides, is_step_beyond_extent(range.step.value_or(1), n));
  if (clamps(range.start) || clamps(range.stop)) {
    features.add(out_of_range_slices);
  } else if (range.start && range.stop) {
    const std::int64_t length = position(*range.stop) - position(*range.start);
    features.add(out_of_range_slices, forward ? length < 0 : length > 0);
  }
  return features;
}

Chain express_as_index(const reference::Layout& before, std::int64_t axis, const IndexItem& item) {
  if (!has_axis(before, axis)) return {};
  IndexItems items(normalize_axis(before, axis), Range{});
  items.push_back(item);
  return {index(items)};
}

/// With each axis's number as its stride, the result's strides are the permutation.
Chain express_as_permute(const reference::Layout& before, const auto& op) {
  Dims axes(before.rank());
  std::ranges::iota(axes, 0);
  const auto result = reference::Layout::strided(Dims(before.rank(), 1), axes) | op;
  return result ? Chain{permute(result->strides())} : Chain{};
}

/// It has no primary definition, so an operation without one does not compile.
template <class Op>
struct OpInfo;

struct OpDefaults {
  static FeatureSet get_features(const auto& /*op*/, const reference::Layout& /*before*/) {
    return {};
  }
  static Chain get_equivalents(const auto& /*op*/, const reference::Layout& /*before*/) {
    return {};
  }
};

template <>
struct OpInfo<op::AsStrided> : OpDefaults {
  static OpTraits get_traits(const op::AsStrided& /*op*/) { return {first, 0}; }
  static FeatureSet get_features(const op::AsStrided& op, const reference::Layout& before) {
    FeatureSet features;
    features.add(negative_strides, op.offset < 0);
    if (op.shape.size() != op.strides.size()) return features;

    // Unused values set `wild_unused_strides` if using them would exceed the storage.
    const std::int64_t storage = before.required_size();
    Dims filled = op.shape;
    for (std::size_t i = 0; i < filled.size(); ++i) {
      if (filled[i] != 0 && filled[i] != 1) continue;
      filled[i] = 1;
      features.add(wild_unused_strides, op.strides[i] < 0 || op.strides[i] > storage);
    }
    if (std::ranges::count(op.shape, 0) > 0) {
      const auto nonempty_layout = reference::Layout::strided(filled, op.strides, op.offset);
      features.add(wild_unused_strides, !nonempty_layout || nonempty_layout->required_size() >
                                                                std::max<std::int64_t>(storage, 1));
    }
    return features;
  }
};

template <>
struct OpInfo<op::Permute> : OpDefaults {
  static OpTraits get_traits(const op::Permute& /*op*/) { return {any, 0}; }
};

template <>
struct OpInfo<op::Transpose> : OpDefaults {
  static OpTraits get_traits(const op::Transpose& /*op*/) { return {any, 0}; }
  static Chain get_equivalents(const op::Transpose& op, const reference::Layout& before) {
    return express_as_permute(before, op);
  }
};

template <>
struct OpInfo<op::Slice> : OpDefaults {
  static OpTraits get_traits(const op::Slice& /*op*/) { return {any, 0}; }
  static FeatureSet get_features(const op::Slice& op, const reference::Layout& before) {
    return get_range_features(op.range, get_extent(before, op.axis));
  }
  static Chain get_equivalents(const op::Slice& op, const reference::Layout& before) {
    return express_as_index(before, op.axis, op.range);
  }
};

template <>
struct OpInfo<op::Select> : OpDefaults {
  static OpTraits get_traits(const op::Select& /*op*/) {
    return {any, -1, ExtentRule::none, Leniency{ErrorCode::out_of_bounds, clamped_index}};
  }
  static Chain get_equivalents(const op::Select& op, const reference::Layout& before) {
    return express_as_index(before, op.axis, op.index);
  }
};

template <>
struct OpInfo<op::Flip> : OpDefaults {
  static OpTraits get_traits(const op::Flip& /*op*/) { return {any, 0}; }
  static FeatureSet get_features(const op::Flip& /*op*/, const reference::Layout& /*before*/) {
    return {negative_strides};
  }
  static Chain get_equivalents(const op::Flip& op, const reference::Layout& before) {
    Chain steps = express_as_index(before, op.axis, Range{.step = -1});
    steps.insert(steps.begin(), slice(op.axis, {.step = -1}));
    return steps;
  }
};

template <>
struct OpInfo<op::Squeeze> : OpDefaults {
  static OpTraits get_traits(const op::Squeeze& /*op*/) {
    return {any, -1, ExtentRule::none, Leniency{ErrorCode::shape_mismatch, squeeze_any_extent}};
  }
};

template <>
struct OpInfo<op::Unsqueeze> : OpDefaults {
  static OpTraits get_traits(const op::Unsqueeze& /*op*/) { return {any, 1}; }
};

template <>
struct OpInfo<op::BroadcastTo> : OpDefaults {
  static OpTraits get_traits(const op::BroadcastTo& /*op*/) {
    return {any, 0, ExtentRule::broadcast};
  }
  static Chain get_equivalents(const op::BroadcastTo& op, const reference::Layout& /*before*/) {
    return {broadcast_with(op.shape)};
  }
};

template <>
struct OpInfo<op::BroadcastWith> : OpDefaults {
  static OpTraits get_traits(const op::BroadcastWith& /*op*/) {
    return {any, 0, ExtentRule::broadcast};
  }
  static Chain get_equivalents(const op::BroadcastWith& op, const reference::Layout& before) {
    const auto result = before | op;
    return {broadcast_to(result ? result->extents() : op.shape)};
  }
};

template <>
struct OpInfo<op::View> : OpDefaults {
  static OpTraits get_traits(const op::View& /*op*/) {
    return {before_any_copy, 0, ExtentRule::infer};
  }
  static Chain get_equivalents(const op::View& op, const reference::Layout& /*before*/) {
    return {op::Reshape{op.shape}};
  }
};

template <>
struct OpInfo<op::Diagonal> : OpDefaults {
  static OpTraits get_traits(const op::Diagonal& /*op*/) { return {any, -1}; }
  static FeatureSet get_features(const op::Diagonal& op, const reference::Layout& before) {
    const std::int64_t extent = get_extent(before, op.offset < 0 ? op.axis0 : op.axis1);
    return FeatureSet().add(wild_unused_strides, is_step_beyond_extent(op.offset, extent));
  }
};

template <>
struct OpInfo<op::Unfold> : OpDefaults {
  static OpTraits get_traits(const op::Unfold& /*op*/) { return {any, 1}; }
  static FeatureSet get_features(const op::Unfold& op, const reference::Layout& before) {
    return FeatureSet().add(wild_unused_strides,
                            is_step_beyond_extent(op.step, get_extent(before, op.axis)));
  }
};

template <>
struct OpInfo<op::Index> : OpDefaults {
  static OpTraits get_traits(const op::Index& op) {
    std::int64_t rank_change = 0;
    for (const IndexItem& item : op.items)
      rank_change += is<NewAxis>(item) ? 1 : is<std::int64_t>(item) ? -1 : 0;
    return {any, rank_change, ExtentRule::none, Leniency{ErrorCode::out_of_bounds, clamped_index}};
  }
  static FeatureSet get_features(const op::Index& op, const reference::Layout& before) {
    const auto takes_axis = [](const IndexItem& item) {
      return std::holds_alternative<Range>(item) || std::holds_alternative<std::int64_t>(item);
    };
    const std::int64_t indexed_axis_count = std::ranges::count_if(op.items, takes_axis);
    FeatureSet features;
    std::int64_t axis = 0;
    for (const IndexItem& item : op.items) {
      if (const auto* range = std::get_if<Range>(&item)) {
        features |= get_range_features(*range, get_extent(before, axis));
      }
      if (takes_axis(item)) ++axis;
      if (std::holds_alternative<Ellipsis>(item))
        axis += std::ssize(before.extents()) - indexed_axis_count;
    }
    return features;
  }

  /// Only for one item, after any number of whole axes.
  static Chain get_equivalents(const op::Index& op, const reference::Layout& /*before*/) {
    if (op.items.empty()) return {};
    const auto is_whole = [](const IndexItem& item) {
      const auto* range = std::get_if<Range>(&item);
      return range != nullptr && !range->start && !range->stop && !range->step;
    };
    std::int64_t axis = std::ssize(op.items) - 1;
    if (axis == 1 && std::holds_alternative<Ellipsis>(op.items[0])) {
      axis = -1;
    } else if (!std::all_of(op.items.begin(), op.items.end() - 1, is_whole)) {
      return {};
    }
    const IndexItem& item = op.items.back();
    if (const auto* range = std::get_if<Range>(&item)) return {slice(axis, *range)};
    if (const auto* index = std::get_if<std::int64_t>(&item)) return {select(axis, *index)};
    return std::holds_alternative<NewAxis>(item) ? Chain{unsqueeze(axis)} : Chain{};
  }
};

template <>
struct OpInfo<op::MoveAxis> : OpDefaults {
  static OpTraits get_traits(const op::MoveAxis& /*op*/) { return {any, 0}; }
  static Chain get_equivalents(const op::MoveAxis& op, const reference::Layout& before) {
    return express_as_permute(before, op);
  }
};

template <>
struct OpInfo<op::Flatten> : OpDefaults {
  static OpTraits get_traits(const op::Flatten& /*op*/) { return {before_any_copy, 0}; }
  static Chain get_equivalents(const op::Flatten& op, const reference::Layout& before) {
    const auto result = reference::Layout::row_major(before.extents()) | op;
    return result ? Chain{view(result->extents())} : Chain{};
  }
};

template <>
struct OpInfo<op::Unflatten> : OpDefaults {
  static OpTraits get_traits(const op::Unflatten& op) {
    return {any, std::ssize(op.shape) - 1, ExtentRule::infer};
  }
  static FeatureSet get_features(const op::Unflatten& op, const reference::Layout& /*before*/) {
    return FeatureSet().add(empty_unflatten, op.shape.empty());
  }
  static Chain get_equivalents(const op::Unflatten& op, const reference::Layout& before) {
    if (!has_axis(before, op.axis)) return {};
    Dims shape = before.extents();
    std::size_t axis = normalize_axis(before, op.axis);
    shape.erase_at(axis);
    for (const std::int64_t extent : op.shape) shape.insert_at(axis++, extent);
    return {view(shape), op::Reshape{shape}};
  }
};

template <>
struct OpInfo<op::Reinterpret> : OpDefaults {
  static OpTraits get_traits(const op::Reinterpret& /*op*/) { return {before_any_copy, 0}; }
};

template <>
struct OpInfo<op::Coalesce> : OpDefaults {
  static OpTraits get_traits(const op::Coalesce& /*op*/) { return {before_any_copy, 0}; }
};

template <>
struct OpInfo<op::Reshape> : OpDefaults {
  static OpTraits get_traits(const op::Reshape& /*op*/) { return {any, 0, ExtentRule::infer}; }
  static Chain get_equivalents(const op::Reshape& op, const reference::Layout& /*before*/) {
    return {view(op.shape)};
  }
};

}  // namespace

OpTraits get_op_traits(const Step& step) {
  return std::visit([]<class Op>(const Op& op) { return OpInfo<Op>::get_traits(op); }, step);
}

FeatureSet get_op_features(const Step& step, const reference::Layout& before) {
  return std::visit([&]<class Op>(const Op& op) { return OpInfo<Op>::get_features(op, before); },
                    step);
}

Chain get_equivalent_steps(const Step& step, const reference::Layout& before) {
  return std::visit([&]<class Op>(const Op& op) { return OpInfo<Op>::get_equivalents(op, before); },
                    step);
}

}  // namespace stridewise::oracle
