// Layout construction and queries.

#include "stridewise/reference/layout.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>

#include "core/hash.hpp"
#include "reference/exact.hpp"
#include "stridewise/notation.hpp"

namespace stridewise::reference {
namespace {

constexpr std::string_view construction_name = "layout";

Dims make_ascending_axes(std::size_t rank) {
  Dims axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

/// Each stride is the product of the extents of the faster axes, with 0 read as 1.
ExactLayout make_packed_layout(const Dims& extents, const Dims& slowest_first) {
  ExactLayout layout(extents, Dims(extents.size()), 0);
  Integer stride = 1;
  for (std::size_t i = extents.size(); i-- > 0;) {
    Axis& axis = layout.axes[slowest_first[i]];
    axis.stride = stride;
    if (axis.extent > 0) stride *= axis.extent;
  }
  return layout;
}

Result<Layout> make_layout(const Dims& extents, order::RowMajor /*order*/) {
  return make_packed_layout(extents, make_ascending_axes(extents.size()))
      .to_layout(construction_name);
}

Result<Layout> make_layout(const Dims& extents, order::ColumnMajor /*order*/) {
  Dims axes = make_ascending_axes(extents.size());
  std::ranges::reverse(axes);
  return make_packed_layout(extents, axes).to_layout(construction_name);
}

Result<Layout> make_layout(const Dims& extents, const order::AxisOrder& order) {
  const auto axes = normalize_permutation(construction_name, order.axes, extents.size());
  if (!axes) return axes.error();
  return make_packed_layout(extents, *axes).to_layout(construction_name);
}

Result<Layout> make_layout(const Dims& extents, order::ChannelsLast /*order*/) {
  if (extents.size() < 3) return errors::too_few_axes("channels-last layout", extents.size(), 3);
  Dims axes = make_ascending_axes(extents.size());
  axes.erase_at(1);
  axes.push_back(1);
  return make_packed_layout(extents, axes).to_layout(construction_name);
}

Result<Layout> make_layout(const Dims& extents, order::BatchedColumnMajor /*order*/) {
  Dims axes = make_ascending_axes(extents.size());
  if (axes.size() >= 2) std::swap(axes[axes.size() - 2], axes.back());
  return make_packed_layout(extents, axes).to_layout(construction_name);
}

Result<Layout> make_layout(const Dims& extents, const order::Strides& order) {
  if (order.strides.size() != extents.size()) {
    return errors::wrong_length(construction_name, "strides", order.strides.size(), extents.size());
  }
  ExactLayout layout(extents, order.strides, 0);
  layout.offset = -layout.lowest_address();
  return layout.to_layout(construction_name);
}

Result<Layout> make_layout(const Dims& extents, order::PaddedRows order) {
  if (order.pitch < 0) return errors::below_minimum(construction_name, "pitch", order.pitch, 0);
  if (auto valid = check_extents(construction_name, extents); !valid) return valid.error();
  const std::int64_t row_length = extents.empty() ? 1 : extents.back();
  if (row_length > order.pitch) return errors::row_exceeds_pitch(row_length, order.pitch);
  if (extents.empty()) return Layout();

  Dims padded = extents;
  padded.back() = order.pitch;
  ExactLayout layout = make_packed_layout(padded, make_ascending_axes(extents.size()));
  layout.axes.back().extent = row_length;
  return layout.to_layout(construction_name);
}

/// The non-unit axes, by increasing magnitude of stride; among equals, the later axis first.
Dims sort_axes_by_stride(const ExactLayout& layout) {
  Dims axes;
  for (std::size_t i = layout.axes.size(); i-- > 0;) {
    if (layout.axes[i].extent > 1) axes.push_back(static_cast<std::int64_t>(i));
  }
  std::ranges::sort(axes, {},
                    [&](std::int64_t i) { return std::pair(abs(layout.axes[i].stride), -i); });
  return axes;
}

/// Whether the stride of each non-unit axis is the product of the extents before it in `axes`.
bool is_packed(const auto& axes) {
  Integer expected = 1;
  for (const Axis& axis : axes) {
    if (axis.extent != 1 && axis.stride != expected) return false;
    expected *= axis.extent;
  }
  return true;
}

}  // namespace

Result<Layout> Layout::of(const Dims& extents, const Order& order) {
  if (extents.size() > max_rank) return errors::too_many_axes(construction_name, extents.size());
  return std::visit([&](const auto& alternative) { return make_layout(extents, alternative); },
                    order);
}

Result<Layout> Layout::row_major(const Dims& extents) { return of(extents, order::RowMajor{}); }

Result<Layout> Layout::column_major(const Dims& extents) {
  return of(extents, order::ColumnMajor{});
}

Result<Layout> Layout::strided(const Dims& extents, const Dims& strides, std::int64_t offset) {
  if (strides.size() != extents.size()) {
    return errors::wrong_length(construction_name, "strides", strides.size(), extents.size());
  }
  return ExactLayout(extents, strides, offset).to_layout(construction_name);
}

Result<std::int64_t> Layout::stride(std::int64_t axis) const {
  const auto position = normalize_axis("stride", axis, rank());
  if (!position) return position.error();
  return strides_[*position];
}

Result<std::int64_t> Layout::address(const Dims& index) const {
  constexpr std::string_view operation_name = "address";
  if (index.size() != rank())
    return errors::wrong_length(operation_name, "indices", index.size(), rank());
  Integer address = offset_;
  for (std::size_t i = 0; i < rank(); ++i) {
    const auto position = normalize_index(operation_name, index[i], i, extents()[i]);
    if (!position) return position.error();
    address += *position * strides_[i];
  }
  return static_cast<std::int64_t>(address);
}

Result<std::vector<std::int64_t>> Layout::addresses() const {
  const std::int64_t count = element_count();
  if (count > max_listed) return errors::too_many_to_enumerate("addresses", count, max_listed);
  std::vector<std::int64_t> list(count, offset_);
  if (count == 0) return list;

  // The list for the axes from i on is the list for the later axes, shifted once for each index.
  // Every sum is an address and every product a difference of two, so int64 is exact here.
  std::int64_t length = 1;
  for (std::size_t i = rank(); i-- > 0; length *= extents()[i]) {
    for (std::int64_t index = 1; index < extents()[i]; ++index) {
      const std::int64_t shift = index * strides_[i];
      for (std::int64_t k = 0; k < length; ++k) list[index * length + k] = list[k] + shift;
    }
  }
  return list;
}

std::optional<std::int64_t> Layout::lowest_address() const {
  if (is_empty()) return std::nullopt;
  return static_cast<std::int64_t>(ExactLayout(*this).lowest_address());
}

std::optional<std::int64_t> Layout::highest_address() const {
  if (is_empty()) return std::nullopt;
  return static_cast<std::int64_t>(ExactLayout(*this).highest_address());
}

std::int64_t Layout::required_size() const { return is_empty() ? 0 : *highest_address() + 1; }

Result<void> Layout::check_fits(std::int64_t storage_size) const {
  if (storage_size < 0) {
    return errors::below_minimum(construction_name, "storage_size", storage_size, 0);
  }
  if (required_size() > storage_size) {
    return errors::storage_too_small(construction_name, required_size(), storage_size);
  }
  return {};
}

bool Layout::is_c_contiguous() const {
  ExactLayout layout(*this);
  std::ranges::reverse(layout.axes);
  return is_empty() || is_packed(layout.axes);
}

bool Layout::is_f_contiguous() const { return is_empty() || is_packed(ExactLayout(*this).axes); }

bool Layout::is_dense() const {
  const ExactLayout layout(*this);
  std::vector<Axis> axes;
  for (const std::int64_t i : sort_axes_by_stride(layout)) {
    axes.push_back({layout.axes[i].extent, abs(layout.axes[i].stride)});
  }
  return is_empty() || is_packed(axes);
}

Dims Layout::memory_order() const {
  Dims order = make_ascending_axes(rank());
  if (is_empty()) return order;
  Dims remaining_axes = sort_axes_by_stride(ExactLayout(*this));
  for (std::size_t i = 0; i < rank(); ++i) {
    if (extents()[i] == 1) continue;
    order[i] = remaining_axes.back();
    remaining_axes.pop_back();
  }
  return order;
}

bool Layout::strides_descend() const { return memory_order() == make_ascending_axes(rank()); }

std::size_t Layout::hash() const {
  return hash_dims(strides_, hash_dims(extents(), static_cast<std::size_t>(offset_)));
}

bool equivalent(const Layout& a, const Layout& b) {
  if (a.shape() != b.shape()) return false;
  if (a.is_empty()) return true;
  for (std::size_t i = 0; i < a.rank(); ++i) {
    if (a.extents()[i] != 1 && a.strides()[i] != b.strides()[i]) return false;
  }
  return a.offset() == b.offset();
}

std::string to_string(const Layout& layout) {
  return notation::layout(layout.extents(), layout.strides(), layout.offset());
}

std::ostream& operator<<(std::ostream& out, const Layout& layout) {
  return out << to_string(layout);
}

}  // namespace stridewise::reference
