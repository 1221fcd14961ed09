#pragma once

// The reference computes in unbounded integers, where nothing can overflow, and returns to int64
// through one check of the invariant: ExactLayout::checked.

#include <boost/container/small_vector.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/errors.hpp"
#include "stridewise/reference/layout.hpp"

namespace stridewise::reference {

/// cpp_int without expression templates, which dangle under `auto`.
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int::backend_type,
                                              boost::multiprecision::et_off>;

inline constexpr std::int64_t int64_max = std::numeric_limits<std::int64_t>::max();

struct Axis {
  Integer extent;
  Integer stride;
};

struct ExactLayout {
  ExactLayout() = default;
  explicit ExactLayout(const Layout& layout);
  ExactLayout(const Dims& extents, const Dims& strides, std::int64_t first_address);

  /// Of a layout that is not empty.
  Integer lowest_address() const;
  Integer highest_address() const;

  void insert(std::size_t position, const Axis& axis);
  Axis remove(std::size_t position);

  /// Checks the invariant, and converts to int64. Only an unused field can overflow, and it becomes
  /// 0.
  Result<Layout> to_layout(std::string_view operation_name) const;
  static Result<Shape> make_shape(std::string_view operation_name, const Dims& extents);

  boost::container::small_vector<Axis, 8> axes;
  Integer offset;
};

Integer compute_product(const Dims& values);

/// Checks the rank and the sign of each extent, but not their product.
Result<void> check_extents(std::string_view operation_name, const Dims& extents);

/// The position of an axis that may count from the end.
Result<std::size_t> normalize_axis(std::string_view operation_name, std::int64_t axis,
                                   std::size_t rank);

/// The position of an index that may count from the end.
Result<Integer> normalize_index(std::string_view operation_name, std::int64_t index,
                                std::size_t axis, const Integer& extent);

/// `axes` counted from the front, if they name each of `rank` axes once.
Result<Dims> normalize_permutation(std::string_view operation_name, const Dims& axes,
                                   std::size_t rank);

/// The extents that both lists broadcast to; their product is not checked.
Result<Dims> broadcast_extents(const Dims& a, const Dims& b);

/// The bytes of storage that a layout needs.
Result<std::int64_t> get_required_bytes(std::string_view operation_name, const Layout& layout,
                                        std::int64_t item_size);

}  // namespace stridewise::reference
