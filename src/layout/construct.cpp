// Layout construction from explicit strides or from an order.

#include <variant>

#include "layout/checks.hpp"
#include "layout/fields.hpp"

namespace stridewise {
namespace {

constexpr std::string_view construction_name = "layout";

[[gnu::always_inline]] inline Result<Layout> make_checked_layout(std::string_view operation_name,
                                                                 const Dims& extents,
                                                                 const Dims& strides,
                                                                 std::int64_t offset,
                                                                 std::int64_t storage_size) {
  if (strides.size() != extents.size()) {
    return errors::wrong_length(operation_name, "strides", strides.size(), extents.size());
  }
  const ExtentScan scan(extents);
  if (extents.size() > max_rank || !scan.is_valid())
    return make_shape_error(operation_name, extents);
  if (!scan.has_zero) {
    const auto [lowest, highest] = get_address_bounds<Int128>(extents, strides, offset);
    if (highest > max_address) return errors::address_too_high(operation_name, extents);
    if (lowest < 0) return errors::negative_address(operation_name, extents, strides, offset);
    if (highest >= storage_size) {
      return errors::storage_too_small(operation_name, narrow_or_zero(highest + 1), storage_size);
    }
  }
  return build_layout([&](LayoutFields out) {
    out.extents = extents;
    out.strides = strides;
    out.offset = offset;
  });
}

/// The dense layout in which axis `get_axis(0)` is slowest. An extent of 0 counts as 1.
template <class GetAxis>
Result<Layout> make_dense_layout(const Dims& extents, GetAxis get_axis) {
  if (!is_valid_shape(extents)) return make_shape_error(construction_name, extents);
  return build_layout([&](LayoutFields out) {
    out.extents = extents;
    out.strides.resize_for_overwrite(extents.size());
    std::int64_t stride = 1;
    for (std::size_t position = extents.size(); position-- > 0;) {
      const std::size_t axis = get_axis(position);
      out.strides[axis] = stride;
      stride *= std::max<std::int64_t>(extents[axis], 1);
    }
  });
}

Result<Layout> make_layout(const Dims& extents, order::RowMajor /*order*/) {
  return make_dense_layout(extents, [](std::size_t position) { return position; });
}

Result<Layout> make_layout(const Dims& extents, order::ColumnMajor /*order*/) {
  return make_dense_layout(extents,
                           [&](std::size_t position) { return extents.size() - 1 - position; });
}

Result<Layout> make_layout(const Dims& extents, const order::AxisOrder& order) {
  const std::size_t rank = extents.size();
  if (!is_permutation_of(order.axes, rank)) {
    return make_permutation_error(construction_name, order.axes, rank);
  }
  return make_dense_layout(
      extents, [&](std::size_t position) { return normalize_index(order.axes[position], rank); });
}

Result<Layout> make_layout(const Dims& extents, order::ChannelsLast /*order*/) {
  const std::size_t rank = extents.size();
  if (rank < 3) return errors::too_few_axes("channels-last layout", rank, 3);
  return make_dense_layout(extents, [&](std::size_t position) -> std::size_t {
    if (position == 0) return 0;
    return position == rank - 1 ? 1 : position + 1;
  });
}

Result<Layout> make_layout(const Dims& extents, order::BatchedColumnMajor /*order*/) {
  const std::size_t rank = extents.size();
  return make_dense_layout(extents, [&](std::size_t position) {
    return rank < 2 || position < rank - 2 ? position : 2 * rank - 3 - position;
  });
}

Result<Layout> make_layout(const Dims& extents, const order::Strides& order) {
  Int128 offset = 0;
  if (order.strides.size() == extents.size() && is_valid_shape(extents) &&
      !ExtentScan(extents).has_zero) {
    offset = -get_address_bounds<Int128>(extents, order.strides, 0).lowest;
    if (offset > max_address) return errors::address_too_high(construction_name, extents);
  }
  return Layout::strided(extents, order.strides, narrow_or_zero(offset));
}

Result<Layout> make_layout(const Dims& extents, order::PaddedRows order) {
  if (order.pitch < 0) return errors::below_minimum(construction_name, "pitch", order.pitch, 0);
  if (has_bad_rank_or_extent(extents)) return make_shape_error(construction_name, extents);
  const std::int64_t row = extents.empty() ? 1 : extents.back();
  if (row > order.pitch) return errors::row_exceeds_pitch(row, order.pitch);
  const ExtentScan scan(extents);
  if (!scan.is_valid()) return make_shape_error(construction_name, extents);

  Dims strides(extents.size(), 1);
  Int128 stride = order.pitch;
  for (std::size_t axis = std::max<std::size_t>(extents.size(), 1) - 1; axis-- > 0;) {
    if (!fits_int64(stride) && extents[axis] > 1 && !scan.has_zero) {
      return errors::address_too_high(construction_name, extents);
    }
    strides[axis] = narrow_or_zero(stride);
    stride *= std::max<std::int64_t>(extents[axis], 1);
  }
  return Layout::strided(extents, strides);
}

}  // namespace

Result<Layout> Layout::of(const Dims& extents, const Order& order) {
  if (extents.size() > max_rank) return make_shape_error(construction_name, extents);
  return std::visit([&](const auto& alternative) { return make_layout(extents, alternative); },
                    order);
}

Result<Layout> Layout::row_major(const Dims& extents) {
  return make_layout(extents, order::RowMajor{});
}

Result<Layout> Layout::column_major(const Dims& extents) {
  return make_layout(extents, order::ColumnMajor{});
}

Result<Layout> Layout::strided(const Dims& extents, const Dims& strides, std::int64_t offset) {
  return make_checked_layout(construction_name, extents, strides, offset, int64_max);
}

Result<Layout> Layout::apply(const op::AsStrided& op) const {
  return make_checked_layout(op.name, op.shape, op.strides, op.offset, required_size());
}

}  // namespace stridewise
