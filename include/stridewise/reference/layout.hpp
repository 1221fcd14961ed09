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

#include "stridewise/export.hpp"
#include "stridewise/operations.hpp"
#include "stridewise/order.hpp"
#include "stridewise/reference/shape.hpp"

namespace stridewise::reference {

/// The maximum number of elements that the reference enumerates.
inline constexpr std::int64_t max_listed = std::int64_t{1} << 27;

/// The specification of stridewise::Layout, with the same interface: closed forms in unbounded
/// integers, then one range check.
class STRIDEWISE_API Layout {
 public:
  Layout() = default;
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
  /// Every address, in row-major order of the indices; `overflow` above `max_listed` elements.
  Result<std::vector<std::int64_t>> addresses() const;

  std::optional<std::int64_t> lowest_address() const;
  std::optional<std::int64_t> highest_address() const;
  std::int64_t required_size() const;
  Result<void> check_fits(std::int64_t storage_size) const;

  bool is_c_contiguous() const;
  bool is_f_contiguous() const;
  bool is_dense() const;
  Dims memory_order() const;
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

  std::size_t hash() const;
  friend bool operator==(const Layout&, const Layout&) = default;

 private:
  friend struct ExactLayout;
  void reset_to_scalar() {
    shape_.extents_.clear();
    strides_.clear();
    offset_ = 0;
  }

  Shape shape_;
  Dims strides_;
  std::int64_t offset_ = 0;
};

STRIDEWISE_API bool equivalent(const Layout& a, const Layout& b);

STRIDEWISE_API Result<std::vector<Layout>> broadcast(std::span<const Layout> layouts);

STRIDEWISE_API Result<std::vector<Layout>> coalesce(std::span<const Layout> layouts);

STRIDEWISE_API Result<Dims> inverse_permutation(const Dims& axes);

STRIDEWISE_API std::string to_string(const Layout& layout);
STRIDEWISE_API std::ostream& operator<<(std::ostream& out, const Layout& layout);

}  // namespace stridewise::reference

template <>
struct std::hash<stridewise::reference::Layout> {
  std::size_t operator()(const stridewise::reference::Layout& layout) const {
    return layout.hash();
  }
};

template <>
struct std::formatter<stridewise::reference::Layout> : stridewise::ToStringFormatter {};
