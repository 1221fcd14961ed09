#pragma once

// The budget and result types of overlap queries, shared by both implementations.

#include <cstdint>
#include <functional>

#include "stridewise/dims.hpp"

namespace stridewise {

/// Exact overlap is NP-hard, so a search may end `undecided`. A `yes` or `no` is always correct.
enum class Answer { no, yes, undecided };

/// How many steps a search may take before it answers `undecided`.
struct WorkBudget {
  std::int64_t steps = std::int64_t{1} << 22;
  /// If set, it is called about every 2^20 steps, and true ends the search with `undecided`.
  const std::function<bool()>* should_stop = nullptr;
};

/// On `yes`, the elements at the indices `first` and `second` share a byte.
struct Overlap {
  Answer answer = Answer::no;
  Dims first = {};
  Dims second = {};
};

/// On `yes`, `index` maps to the requested address.
struct FoundIndex {
  Answer answer = Answer::no;
  Dims index = {};
};

}  // namespace stridewise
