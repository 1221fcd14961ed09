#pragma once

// Comparisons between the model, the reference and the optimized code, for the laws, the exhaustive
// check and the fuzz targets.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "properties/harness/check.hpp"
#include "properties/model/layout.hpp"
#include "stridewise/layout.hpp"
#include "stridewise/notation.hpp"
#include "stridewise/overlap_answer.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::properties {

template <class L>
concept Strided = requires(const L& layout) { layout.strides(); };

/// Omits unused fields: "(1,3):(_,1)+0", or just the shape of an empty layout.
std::string to_canonical_string(const Dims& extents, const Dims& strides, std::int64_t offset);
std::string to_canonical_string(const model::Layout& layout);
template <Strided L>
std::string to_canonical_string(const L& layout) {
  return to_canonical_string(layout.extents(), layout.strides(), layout.offset());
}
inline std::string to_canonical_string(const Dims& dims) { return to_string(dims); }
inline std::string to_canonical_string(std::int64_t number) { return std::to_string(number); }
inline std::string to_canonical_string(const Shape& shape) { return to_string(shape); }
inline std::string to_canonical_string(const reference::Shape& shape) { return to_string(shape); }
template <class T>
std::string to_canonical_string(const std::vector<T>& values) {
  std::string text;
  for (const T& value : values) text += (text.empty() ? "" : " ") + to_canonical_string(value);
  return text;
}
/// An error is printed as its code.
template <class T>
std::string to_canonical_string(const Result<T>& result) {
  if (!result) return std::string(to_string(result.error().code));
  if constexpr (std::is_void_v<T>) {
    return "ok";
  } else {
    return to_canonical_string(*result);
  }
}

std::string to_string(const Order& order);

inline bool are_equivalent(std::int64_t a, std::int64_t b) { return a == b; }
inline bool are_equivalent(const Dims& a, const Dims& b) { return a == b; }
template <class S>
concept AnyShape = std::is_same_v<S, Shape> || std::is_same_v<S, reference::Shape>;

bool are_equivalent(const AnyShape auto& a, const AnyShape auto& b) {
  return a.extents() == b.extents();
}
bool are_equivalent(const Dims& a, const AnyShape auto& b) { return a == b.extents(); }

template <Strided L>
bool are_equivalent(const model::Layout& a, const L& b) {
  return a.shape == b.extents() && a.matches_strides(b.strides(), b.offset());
}

/// Equivalence, computed independently of both implementations.
template <Strided A, Strided B>
bool are_equivalent(const A& a, const B& b) {
  if (a.extents() != b.extents()) return false;
  if (std::ranges::count(a.extents(), 0) > 0) return true;
  for (std::size_t axis = 0; axis < a.extents().size(); ++axis) {
    if (a.extents()[axis] > 1 && a.strides()[axis] != b.strides()[axis]) return false;
  }
  return a.offset() == b.offset();
}

template <class A, class B>
bool are_equivalent(const std::vector<A>& a, const std::vector<B>& b) {
  return std::ranges::equal(a, b, [](const A& x, const B& y) { return are_equivalent(x, y); });
}

/// The same value, or the same error code.
template <class A, class B>
bool are_equivalent(const Result<A>& a, const Result<B>& b) {
  if (!a || !b) return !a && !b && a.error().code == b.error().code;
  if constexpr (std::is_void_v<A>) {
    return true;
  } else {
    return are_equivalent(*a, *b);
  }
}

/// Logs both and fails `claim` unless they are equivalent. Returns false if both are errors.
template <class A, class B>
bool require_agreement(const A& expected, const B& actual, std::string_view claim) {
  if (!are_equivalent(expected, actual)) {
    log_value("expected", [&] { return to_canonical_string(expected); });
    log_value("actual", [&] { return to_canonical_string(actual); });
    require(false, claim);
  }
  if constexpr (requires { expected.has_value(); }) return expected.has_value();
  return true;
}

/// The name of the first parameterless query on which two equivalent layouts differ, or "".
template <class A, class B>
std::string_view find_mismatched_query(const A& a, const B& b) {
  if (a.rank() != b.rank()) return "rank";
  if (a.element_count() != b.element_count()) return "element_count";
  if (a.is_scalar() != b.is_scalar()) return "is_scalar";
  if (a.is_empty() != b.is_empty()) return "is_empty";
  if (a.lowest_address() != b.lowest_address()) return "lowest_address";
  if (a.highest_address() != b.highest_address()) return "highest_address";
  if (a.required_size() != b.required_size()) return "required_size";
  if (a.is_c_contiguous() != b.is_c_contiguous()) return "is_c_contiguous";
  if (a.is_f_contiguous() != b.is_f_contiguous()) return "is_f_contiguous";
  if (a.is_dense() != b.is_dense()) return "is_dense";
  if (a.memory_order() != b.memory_order()) return "memory_order";
  if (a.strides_descend() != b.strides_descend()) return "strides_descend";
  return {};
}

/// Whether `extent(axis)` agrees, and `stride(axis)` unless it is unused.
template <class A, class B>
bool are_axis_queries_equal(const A& a, const B& b, std::int64_t axis) {
  const auto extent = a.extent(axis);
  if (!are_equivalent(extent, b.extent(axis))) return false;
  if (extent && (*extent == 1 || a.is_empty())) return a.stride(axis) && b.stride(axis);
  return are_equivalent(a.stride(axis), b.stride(axis));
}

// Whether an answer is decided and correct, including its witness.
bool is_correct(const Result<Overlap>& answer, const model::Layout& a, std::int64_t a_item_size,
                const model::Layout& b, std::int64_t b_item_size);
bool is_correct(const Overlap& answer, const model::Layout& layout);
bool is_correct(const FoundIndex& answer, const model::Layout& layout, std::int64_t address);

}  // namespace stridewise::properties
