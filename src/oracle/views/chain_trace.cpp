#include "oracle/views/chain_trace.hpp"

#include <algorithm>
#include <utility>

#include "generate/step_fields.hpp"

namespace stridewise::oracle {
namespace {

constexpr std::size_t typical_state_count = 5;

Result<reference::Layout> apply(const reference::Layout& layout, const auto& op,
                                bool& /*gathers*/) {
  return layout.apply(op);
}

Result<reference::Layout> apply(const reference::Layout& layout, const op::Reshape& op,
                                bool& gathers) {
  auto result = layout | view(op.shape);
  gathers = !result && result.error().code == ErrorCode::needs_copy;
  return gathers ? reference::Layout::row_major(layout.extents()) | view(op.shape) : result;
}

}  // namespace

bool ViewState::has_negative_stride() const {
  for (std::size_t i = 0; i < layout.rank() && !copied; ++i) {
    if (layout.strides()[i] < 0 && layout.extents()[i] > 1) return true;
  }
  return false;
}

ChainTrace::ChainTrace(reference::Layout base, std::int64_t itemsize) {
  FeatureSet features = get_size_features(base, itemsize);
  states_.reserve(typical_state_count);
  states_.push_back({std::move(base), itemsize, features, features});
  states_[0].features.add(Feature::past_limit, features.has(Feature::huge));
}

void ChainTrace::push_step(const Step& step, const Capabilities& capabilities) {
  const ViewState& before = last();
  const Capabilities::OpConfig& config = capabilities.ops[step.index()];
  bool gathers = false;
  auto result = std::visit([&](const auto& op) { return apply(before.layout, op, gathers); }, step);

  FeatureSet features =
      get_argument_features(step, before.layout, before.itemsize) | before.size_features;
  // A reversal that copies makes no negative stride, but one that is an argument stays one.
  if (config.copies && !is<op::AsStrided>(step))
    features = features - FeatureSet{Feature::negative_strides};
  if (before.features.has(Feature::wild_unused_strides)) {
    // The library's unused values may differ from the reference's, and last for longer.
    features |= before.features & FeatureSet{Feature::wild_unused_strides, Feature::past_limit};
  }
  std::int64_t itemsize = before.itemsize;
  bool resized = before.resized;
  FeatureSet size_features = before.size_features;
  if (result) {
    if (const auto* cast = std::get_if<op::Reinterpret>(&step)) {
      itemsize = cast->to_size;
      resized |= cast->from_size != cast->to_size;
    }
    size_features = get_size_features(*result, itemsize);
    features |= size_features;
    features.add(Feature::past_limit, size_features.has(Feature::huge));
  } else {
    features |= get_error_features(step, before.layout, result.error().code);
    error_ = std::move(result.error());
    result = before.layout;
  }
  features.add(Feature::huge, features.has(Feature::past_limit));
  states_.push_back({std::move(*result), itemsize, size_features, features,
                     before.copied || config.copies, before.read_only || config.read_only, resized,
                     gathers});
}

void ChainTrace::pop_step() {
  states_.pop_back();
  error_.reset();
}

std::int64_t ChainTrace::get_max_element_count() const {
  std::int64_t max_count = layout().element_count();
  for (const ViewState& state : states_) {
    if (state.gathered) max_count = std::max(max_count, state.layout.element_count());
  }
  return max_count;
}

std::vector<std::int64_t> ChainTrace::get_base_offsets() const {
  std::vector<std::int64_t> offsets = layout().addresses().value();
  for (std::size_t k = states_.size(); k-- > 0;) {
    if (!states_[k].gathered) continue;
    const std::vector<std::int64_t> gathered = states_[k - 1].layout.addresses().value();
    for (std::int64_t& offset : offsets) offset = gathered[offset];
  }
  return offsets;
}

}  // namespace stridewise::oracle
