#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "oracle/views/capabilities.hpp"

namespace stridewise::oracle {

/// A view at one point of a chain.
struct ViewState {
  reference::Layout layout;
  std::int64_t itemsize = 0;
  FeatureSet size_features = {};  ///< Of the layout alone.
  FeatureSet features = {};       ///< Of the step that led here, with its input and its result.
  bool copied = false;  ///< A library may hold a copy by now, so only values are compared.
  bool read_only = false;
  bool resized = false;   ///< The layout no longer counts items of the base.
  bool gathered = false;  ///< The layout addresses the previous state's elements, not the storage.

  /// Whether the library's own view has a negative stride that is used.
  bool has_negative_stride() const;
};

/// A chain evaluated by the reference. State 0 is the base, and state k is the view after k steps.
class ChainTrace {
 public:
  ChainTrace() = default;
  ChainTrace(reference::Layout base, std::int64_t itemsize);

  /// An invalid step ends the trace, with a state that keeps the previous layout.
  void push_step(const Step& step, const Capabilities& capabilities);
  void pop_step();

  const std::vector<ViewState>& states() const { return states_; }
  const ViewState& last() const { return states_.back(); }
  const reference::Layout& layout() const { return last().layout; }
  const std::optional<Error>& error() const { return error_; }

  /// The largest element count that `get_base_offsets` enumerates.
  std::int64_t get_max_element_count() const;

  /// The offset in the base of each element, in row-major order.
  std::vector<std::int64_t> get_base_offsets() const;

 private:
  std::vector<ViewState> states_;
  std::optional<Error> error_;
};

}  // namespace stridewise::oracle
