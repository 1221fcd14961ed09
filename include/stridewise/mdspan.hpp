#pragma once

// Conversions between Layout and std::mdspan, and copies between mdspans.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <mdspan>
#include <span>
#include <type_traits>
#include <utility>

#include "stridewise/copy.hpp"
#include "stridewise/export.hpp"
#include "stridewise/layout.hpp"

namespace stridewise {
namespace detail {

/// The strides of `layout` for a `std::layout_stride` mapping with `static_extents`, whose index
/// type holds at most `max_index`.
STRIDEWISE_API Result<Dims> get_mdspan_strides(const Layout& layout,
                                               std::span<const std::size_t> static_extents,
                                               std::uint64_t max_index);

STRIDEWISE_API Error make_mdspan_overflow_error(std::uint64_t value);

}  // namespace detail

template <class Mapping>
concept StridedMapping = requires { requires Mapping::is_always_strided(); };

/// The layout of a mapping, such as `layout_right`'s, `layout_left`'s or `layout_stride`'s.
template <StridedMapping Mapping>
Result<Layout> layout_of(const Mapping& mapping) {
  constexpr std::size_t rank = Mapping::extents_type::rank();
  std::uint64_t overflowing_value = 0;
  const auto to_int64 = [&](auto value) {
    if (!std::in_range<std::int64_t>(value)) overflowing_value = static_cast<std::uint64_t>(value);
    return static_cast<std::int64_t>(value);
  };
  Dims extents;
  Dims strides;
  bool is_empty = false;
  if constexpr (rank > 0) {
    for (std::size_t axis = 0; axis < rank; ++axis) {
      extents.push_back(to_int64(mapping.extents().extent(axis)));
      strides.push_back(to_int64(mapping.stride(axis)));
      is_empty |= extents.back() == 0;
    }
  }
  const std::array<typename Mapping::index_type, rank> origin = {};
  const std::int64_t offset = is_empty ? 0 : to_int64(std::apply(mapping, origin));
  if (overflowing_value != 0) return detail::make_mdspan_overflow_error(overflowing_value);
  return Layout::strided(extents, strides, offset);
}

/// The layout of `view`, whose data handle is at address 0.
template <class T, class Extents, class Policy, class Accessor>
  requires StridedMapping<typename Policy::template mapping<Extents>>
Result<Layout> layout_of(const std::mdspan<T, Extents, Policy, Accessor>& view) {
  return layout_of(view.mapping());
}

/// The mdspan with `layout` over `storage`. Its data handle points to the layout's offset. Strides
/// that `std::layout_stride` forbids give `needs_copy`.
template <class Extents, class T, std::size_t Size>
Result<std::mdspan<T, Extents, std::layout_stride>> to_mdspan(std::span<T, Size> storage,
                                                              const Layout& layout) {
  using Index = typename Extents::index_type;
  constexpr std::size_t rank = Extents::rank();
  std::array<std::size_t, rank> static_extents = {};
  if constexpr (rank > 0) {
    for (std::size_t axis = 0; axis != rank; ++axis)
      static_extents[axis] = Extents::static_extent(axis);
  }
  const Result<Dims> strides =
      detail::get_mdspan_strides(layout, static_extents, std::numeric_limits<Index>::max());
  if (!strides) return strides.error();
  if (const Result<void> fits = layout.check_fits(std::ssize(storage)); !fits) return fits.error();

  using Values = std::span<const std::int64_t, rank>;
  const std::layout_stride::mapping<Extents> mapping(Extents(Values(layout.extents())),
                                                     Values(*strides));
  return std::mdspan(storage.data() + (layout.is_empty() ? 0 : layout.offset()), mapping);
}

/// The same, with `Rank` dynamic extents.
template <std::size_t Rank, class T, std::size_t Size>
auto to_mdspan(std::span<T, Size> storage, const Layout& layout) {
  return to_mdspan<std::dextents<std::size_t, Rank>>(storage, layout);
}

/// Copies between two mdspans of one shape, as if it read everything first.
template <class T, class DestinationExtents, class DestinationPolicy, class SourceElement,
          class SourceExtents, class SourcePolicy>
  requires std::is_trivially_copyable_v<T> && std::is_same_v<T, std::remove_const_t<SourceElement>>
Result<void> copy(const std::mdspan<T, DestinationExtents, DestinationPolicy>& destination,
                  const std::mdspan<SourceElement, SourceExtents, SourcePolicy>& source,
                  CopyOptions options = {}) {
  const Result<Layout> destination_layout = layout_of(destination);
  if (!destination_layout) return destination_layout.error();
  const Result<Layout> source_layout = layout_of(source);
  if (!source_layout) return source_layout.error();
  const auto get_storage = [](const auto& view) {
    return std::span(view.data_handle(),
                     static_cast<std::size_t>(view.mapping().required_span_size()));
  };
  return copy(get_storage(destination), *destination_layout, get_storage(source), *source_layout,
              options);
}

}  // namespace stridewise
