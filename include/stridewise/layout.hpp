#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "stridewise/address_range.hpp"
#include "stridewise/export.hpp"
#include "stridewise/operations.hpp"
#include "stridewise/order.hpp"
#include "stridewise/shape.hpp"

namespace stridewise {

/// Maps an index to `offset + sum(index[i] * strides[i])`, counted in elements.
///
/// A Layout that exists is valid:
///  1. It has as many strides as extents, and at most 64 of each.
///  2. No extent is negative, and the non-zero ones multiply to at most 2^63-1.
///  3. Every address that it reaches lies in [0, 2^63-2].
/// Each partial sum of an address is itself an address, so none overflows. The stride of an axis
/// of extent 1, and the strides and offset of an empty layout, are unused and may hold any value.
class STRIDEWISE_API Layout {
 public:
  /// A scalar at address 0.
  Layout() {}  // Not defaulted: that would make `Layout()` zero every byte first, at 10 ns.
  Layout(const Layout&) = default;
  Layout& operator=(const Layout&) = default;
  /// The moved-from layout becomes a scalar.
  Layout(Layout&& other) noexcept
      : shape_(std::move(other.shape_)),
        strides_(std::move(other.strides_)),
        offset_(other.offset_) {
    other.reset_to_scalar();
  }
  Layout& operator=(Layout&& other) noexcept {
    shape_ = std::move(other.shape_);
    strides_ = std::move(other.strides_);
    offset_ = other.offset_;
    other.reset_to_scalar();
    return *this;
  }
  ~Layout() = default;

  static Result<Layout> of(const Dims& extents, const Order& order = {});
  static Result<Layout> row_major(const Dims& extents);
  static Result<Layout> column_major(const Dims& extents);
  static Result<Layout> strided(const Dims& extents, const Dims& strides, std::int64_t offset = 0);

  const Shape& shape() const { return shape_; }
  std::size_t rank() const { return shape_.rank(); }
  std::int64_t element_count() const { return shape_.element_count(); }
  bool is_scalar() const { return shape_.is_scalar(); }
  bool is_empty() const { return shape_.is_empty(); }
  const Dims& extents() const { return shape_.extents(); }
  const Dims& strides() const { return strides_; }
  std::int64_t offset() const { return offset_; }
  Result<std::int64_t> extent(std::int64_t axis) const { return shape_.extent(axis); }
  Result<std::int64_t> stride(std::int64_t axis) const;
  Result<std::int64_t> address(const Dims& index) const;
  /// Every address in row-major order, computed as it is read.
  AddressRange addresses() const;

  /// `std::nullopt` for an empty layout.
  std::optional<std::int64_t> lowest_address() const;
  std::optional<std::int64_t> highest_address() const;
  /// The highest address plus one, or 0 for an empty layout.
  std::int64_t required_size() const;
  Result<void> check_fits(std::int64_t storage_size) const;

  bool is_c_contiguous() const;
  bool is_f_contiguous() const;
  /// Whether the addresses have no gaps and no duplicates, in any order and direction of the axes.
  bool is_dense() const;
  /// The axes by decreasing magnitude of stride. The sort is stable, and unit axes keep their
  /// position.
  Dims memory_order() const;
  /// Whether the memory order is 0, 1, 2...
  bool strides_descend() const;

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

  /// Field by field, like `==`.
  std::size_t hash() const;
  friend bool operator==(const Layout&, const Layout&) = default;

 private:
  friend struct LayoutFields;
  void reset_to_scalar() {
    shape_.extents_.clear();
    strides_.clear();
    offset_ = 0;
  }

  Shape shape_;
  Dims strides_;
  std::int64_t offset_ = 0;
};

/// Whether the shapes are equal and every index has the same address.
STRIDEWISE_API bool equivalent(const Layout& a, const Layout& b);

/// Each layout broadcast to the common shape of all.
STRIDEWISE_API Result<std::vector<Layout>> broadcast(std::span<const Layout> layouts);

/// Merges the adjacent axes that can be merged in all `layouts`, which must have the same shape.
STRIDEWISE_API Result<std::vector<Layout>> coalesce(std::span<const Layout> layouts);

/// The axes that undo `permute(axes)`.
STRIDEWISE_API Result<Dims> inverse_permutation(const Dims& axes);

STRIDEWISE_API std::string to_string(const Layout& layout);
STRIDEWISE_API std::ostream& operator<<(std::ostream& out, const Layout& layout);

}  // namespace stridewise

template <>
struct std::hash<stridewise::Layout> {
  std::size_t operator()(const stridewise::Layout& layout) const { return layout.hash(); }
};

template <>
struct std::formatter<stridewise::Layout> : stridewise::ToStringFormatter {};
