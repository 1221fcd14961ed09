#include "core/errors.hpp"

#include <format>

#include "stridewise/notation.hpp"

namespace stridewise::errors {

using enum ErrorCode;

Error too_many_axes(std::string_view operation_name, std::size_t rank) {
  return {bad_rank,
          std::format("{}: rank {} is above the limit of {}", operation_name, rank, max_rank)};
}

Error too_few_axes(std::string_view operation_name, std::size_t rank, std::size_t minimum) {
  return {bad_rank,
          std::format("{}: needs rank {} or more, not {}", operation_name, minimum, rank)};
}

Error wrong_length(std::string_view operation_name, std::string_view list_name, std::size_t length,
                   std::size_t rank) {
  return {bad_rank,
          std::format("{}: {} {} given for rank {}", operation_name, length, list_name, rank)};
}

Error broadcast_to_lower_rank(const Dims& from, const Dims& to) {
  return {bad_rank, std::format("cannot broadcast {} to {}: the target has fewer axes",
                                to_string(from), to_string(to))};
}

Error axis_out_of_range(std::string_view operation_name, std::int64_t axis, std::size_t rank) {
  return {bad_axis,
          std::format("{}: axis {} is out of range for rank {}", operation_name, axis, rank)};
}

Error repeated_axis(std::string_view operation_name, std::size_t axis) {
  return {bad_axis, std::format("{}: axis {} is named twice", operation_name, axis)};
}

Error axes_out_of_order(std::string_view operation_name, std::size_t first, std::size_t last) {
  return {bad_axis, std::format("{}: the first axis, {}, comes after the last, {}", operation_name,
                                first, last)};
}

Error negative_extent(std::string_view operation_name, const Dims& extents, std::size_t axis) {
  return {bad_argument, std::format("{}: axis {} of {} has a negative extent", operation_name, axis,
                                    to_string(extents))};
}

Error ambiguous_inferred_extent(std::string_view operation_name, const Dims& extents) {
  return {bad_argument, std::format("{}: -1 in {} is ambiguous beside another -1 or a 0",
                                    operation_name, to_string(extents))};
}

Error zero_step(std::string_view operation_name, std::size_t axis) {
  return {bad_argument, std::format("{}: the step on axis {} is 0", operation_name, axis)};
}

Error multiple_ellipses() { return {bad_argument, "index: only one ellipsis is allowed"}; }

Error below_minimum(std::string_view operation_name, std::string_view argument, std::int64_t value,
                    std::int64_t minimum) {
  return {bad_argument, std::format("{}: {} must be at least {}, not {}", operation_name, argument,
                                    minimum, value)};
}

Error bad_window(std::size_t axis, std::int64_t extent, std::int64_t size) {
  return {bad_argument, std::format("unfold: a window of {} does not fit axis {} of extent {}",
                                    size, axis, extent)};
}

Error part_out_of_range(std::int64_t index, std::int64_t count) {
  return {bad_argument, std::format("copy: there is no part {} among {}", index, count)};
}

Error not_a_unit_axis(std::size_t axis, std::int64_t extent) {
  return {shape_mismatch, std::format("squeeze: axis {} has extent {}, not 1", axis, extent)};
}

Error cannot_broadcast_to(const Dims& from, const Dims& to, std::size_t from_axis) {
  return {shape_mismatch, std::format("cannot broadcast {} to {}: axis {} has extent {}",
                                      to_string(from), to_string(to), from_axis, from[from_axis])};
}

Error no_common_shape(const Dims& a, const Dims& b, std::size_t axis_from_end) {
  return {shape_mismatch, std::format("cannot broadcast {} with {}: axis -{} has extents {} and {}",
                                      to_string(a), to_string(b), axis_from_end,
                                      a[a.size() - axis_from_end], b[b.size() - axis_from_end])};
}

Error wrong_element_count(std::string_view operation_name, std::int64_t count,
                          const Dims& extents) {
  return {shape_mismatch, std::format("{}: {} elements do not make shape {}", operation_name, count,
                                      to_string(extents))};
}

Error different_shapes(std::string_view operation_name, const Dims& a, const Dims& b) {
  return {shape_mismatch,
          std::format("{}: shapes {} and {} differ", operation_name, to_string(a), to_string(b))};
}

Error row_exceeds_pitch(std::int64_t length, std::int64_t pitch) {
  return {shape_mismatch,
          std::format("layout: rows of {} do not fit a pitch of {}", length, pitch)};
}

Error partial_item(std::int64_t extent, std::int64_t from_size, std::int64_t to_size) {
  return {shape_mismatch, std::format("reinterpret: {} items of {} bytes on the last axis are not "
                                      "a whole number of items of {}",
                                      extent, from_size, to_size)};
}

Error too_many_elements(std::string_view operation_name, const Dims& extents) {
  return {overflow, std::format("{}: the non-zero extents of {} multiply to more than 2^63-1",
                                operation_name, to_string(extents))};
}

Error extent_too_large(std::string_view operation_name, std::size_t axis) {
  return {overflow,
          std::format("{}: the extent of axis {} would be above 2^63-1", operation_name, axis)};
}

Error address_too_high(std::string_view operation_name, const Dims& extents) {
  return {overflow, std::format("{}: shape {} would reach an address above 2^63-2", operation_name,
                                to_string(extents))};
}

Error too_many_bytes(std::string_view operation_name, std::int64_t size, std::int64_t item_size) {
  return {overflow, std::format("{}: {} items of {} bytes are more than 2^63-1 bytes",
                                operation_name, size, item_size)};
}

Error too_many_to_enumerate(std::string_view operation_name, std::int64_t count,
                            std::int64_t limit) {
  return {overflow, std::format("{}: {} elements are too many to list; the limit is {}",
                                operation_name, count, limit)};
}

Error negative_address(std::string_view operation_name, const Dims& extents, const Dims& strides,
                       std::int64_t offset) {
  return {out_of_bounds, std::format("{}: {} reaches an address below 0", operation_name,
                                     notation::layout(extents, strides, offset))};
}

Error index_out_of_range(std::string_view operation_name, std::int64_t index, std::size_t axis,
                         std::int64_t extent) {
  return {out_of_bounds, std::format("{}: index {} is out of range for axis {} of extent {}",
                                     operation_name, index, axis, extent)};
}

Error storage_too_small(std::string_view operation_name, std::int64_t required, std::int64_t size) {
  return {out_of_bounds, std::format("{}: needs storage for {} elements, but has {}",
                                     operation_name, required, size)};
}

Error buffer_too_small(std::string_view buffer, std::int64_t required, std::size_t size) {
  return {out_of_bounds,
          std::format("copy: the {} needs {} bytes, but has {}", buffer, required, size)};
}

Error view_needs_copy(std::string_view operation_name, const Dims& extents, const Dims& strides,
                      std::int64_t offset, const Dims& target) {
  return {needs_copy,
          std::format("{}: no strides give {} the shape {}; it needs a copy", operation_name,
                      notation::layout(extents, strides, offset), to_string(target))};
}

Error destination_self_overlap(const Dims& extents, const Dims& strides, std::int64_t offset) {
  return {self_overlap, std::format("copy: the destination {} reaches one address twice",
                                    notation::layout(extents, strides, offset))};
}

}  // namespace stridewise::errors
