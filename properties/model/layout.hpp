#pragma once

// The model: a layout is the list of the addresses that it reaches, and has no strides. Every
// operation is its defining equation. It shares no arithmetic with either implementation, and has
// their interface, so that one template can test all three.

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "stridewise/operations.hpp"
#include "stridewise/order.hpp"

namespace stridewise::model {

/// Holds any sum of int64 values times the small numbers that the model counts to.
using Int128 = __int128;

inline constexpr std::int64_t max_listed = 4096;

/// Thrown when the answer would take a list of more than `max_listed` entries.
struct TooLarge : std::exception {};

struct Layout {
  Dims shape;
  /// In row-major order of the indices.
  std::vector<Int128> addresses;

  static Result<Layout> of(const Dims& extents, const Order& order = {});
  static Result<Layout> strided(const Dims& extents, const Dims& strides, std::int64_t offset = 0);

  /// The address at an index that is in range and not negative.
  Int128 at(const Dims& index) const;
  /// Whether these strides and this offset give exactly this list.
  bool matches_strides(const Dims& strides, Int128 offset) const;
  /// How far the address moves with one step along an axis; 0 where no step can be taken.
  Int128 get_axis_step(std::size_t axis) const;
  /// Whether any strides at all give this list.
  bool has_strides() const;

  const Dims& extents() const { return shape; }
  std::size_t rank() const { return shape.size(); }
  std::int64_t element_count() const { return std::ssize(addresses); }
  bool is_scalar() const { return shape.empty(); }
  bool is_empty() const { return addresses.empty(); }
  Result<std::int64_t> extent(std::int64_t axis) const;
  Result<std::int64_t> stride(std::int64_t axis) const;
  Result<std::int64_t> address(const Dims& index) const;
  std::optional<std::int64_t> lowest_address() const;
  std::optional<std::int64_t> highest_address() const;
  std::int64_t required_size() const;
  Result<void> check_fits(std::int64_t storage_size) const;
  bool is_c_contiguous() const;
  bool is_f_contiguous() const;
  bool is_dense() const;
  Dims memory_order() const;
  bool strides_descend() const;
  bool contains_address(std::int64_t address) const;
  bool has_self_overlap() const;

  Result<Layout> apply(const op::AsStrided& op) const;
  Result<Layout> apply(const op::Permute& op) const;
  Result<Layout> apply(const op::Transpose& op) const;
  Result<Layout> apply(const op::Slice& op) const;
  Result<Layout> apply(const op::Select& op) const;
  Result<Layout> apply(const op::Flip& op) const;
  Result<Layout> apply(const op::Squeeze& op) const;
  Result<Layout> apply(const op::Unsqueeze& op) const;
  Result<Layout> apply(const op::BroadcastTo& op) const;
  Result<Layout> apply(const op::BroadcastWith& op) const;
  Result<Layout> apply(const op::View& op) const;
  Result<Layout> apply(const op::Diagonal& op) const;
  Result<Layout> apply(const op::Unfold& op) const;
  Result<Layout> apply(const op::Index& op) const;
  Result<Layout> apply(const op::MoveAxis& op) const;
  Result<Layout> apply(const op::Flatten& op) const;
  Result<Layout> apply(const op::Unflatten& op) const;
  Result<Layout> apply(const op::Reinterpret& op) const;
  Result<Layout> apply(const op::Coalesce& op) const;

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// Two lists need nothing more than `==`.
inline bool equivalent(const Layout& a, const Layout& b) { return a == b; }

Result<Dims> common_shape(std::span<const Dims> shapes);
Result<std::vector<Layout>> broadcast(std::span<const Layout> layouts);
Result<std::vector<Layout>> coalesce(std::span<const Layout> layouts);
Result<Dims> inverse_permutation(const Dims& axes);

/// Whether the item of `a_size` bytes at address `a` and the one at `b` share a byte.
bool share_a_byte(Int128 a, Int128 a_size, Int128 b, Int128 b_size);
Result<bool> overlap(const Layout& a, std::int64_t a_size, const Layout& b, std::int64_t b_size);

}  // namespace stridewise::model
