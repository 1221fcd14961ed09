#pragma once

// The error factories. The two implementations detect errors independently, and share only these
// messages. Out of line, to keep formatting code out of the fast paths.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "stridewise/dims.hpp"
#include "stridewise/error.hpp"

#define STRIDEWISE_ERROR_FACTORY [[gnu::cold]] Error

namespace stridewise::errors {

// bad_rank
STRIDEWISE_ERROR_FACTORY too_many_axes(std::string_view operation_name, std::size_t rank);
STRIDEWISE_ERROR_FACTORY too_few_axes(std::string_view operation_name, std::size_t rank,
                                      std::size_t minimum);
STRIDEWISE_ERROR_FACTORY wrong_length(std::string_view operation_name, std::string_view list_name,
                                      std::size_t length, std::size_t rank);
STRIDEWISE_ERROR_FACTORY broadcast_to_lower_rank(const Dims& from, const Dims& to);

// bad_axis
STRIDEWISE_ERROR_FACTORY axis_out_of_range(std::string_view operation_name, std::int64_t axis,
                                           std::size_t rank);
STRIDEWISE_ERROR_FACTORY repeated_axis(std::string_view operation_name, std::size_t axis);
STRIDEWISE_ERROR_FACTORY axes_out_of_order(std::string_view operation_name, std::size_t first,
                                           std::size_t last);

// bad_argument
STRIDEWISE_ERROR_FACTORY negative_extent(std::string_view operation_name, const Dims& extents,
                                         std::size_t axis);
STRIDEWISE_ERROR_FACTORY ambiguous_inferred_extent(std::string_view operation_name,
                                                   const Dims& extents);
STRIDEWISE_ERROR_FACTORY zero_step(std::string_view operation_name, std::size_t axis);
STRIDEWISE_ERROR_FACTORY multiple_ellipses();
STRIDEWISE_ERROR_FACTORY below_minimum(std::string_view operation_name, std::string_view argument,
                                       std::int64_t value, std::int64_t minimum);
STRIDEWISE_ERROR_FACTORY bad_window(std::size_t axis, std::int64_t extent, std::int64_t size);
STRIDEWISE_ERROR_FACTORY part_out_of_range(std::int64_t index, std::int64_t count);

// shape_mismatch
STRIDEWISE_ERROR_FACTORY not_a_unit_axis(std::size_t axis, std::int64_t extent);
STRIDEWISE_ERROR_FACTORY cannot_broadcast_to(const Dims& from, const Dims& to,
                                             std::size_t from_axis);
STRIDEWISE_ERROR_FACTORY no_common_shape(const Dims& a, const Dims& b, std::size_t axis_from_end);
STRIDEWISE_ERROR_FACTORY wrong_element_count(std::string_view operation_name, std::int64_t count,
                                             const Dims& extents);
STRIDEWISE_ERROR_FACTORY different_shapes(std::string_view operation_name, const Dims& a,
                                          const Dims& b);
STRIDEWISE_ERROR_FACTORY row_exceeds_pitch(std::int64_t length, std::int64_t pitch);
STRIDEWISE_ERROR_FACTORY partial_item(std::int64_t extent, std::int64_t from_size,
                                      std::int64_t to_size);

// overflow
STRIDEWISE_ERROR_FACTORY too_many_elements(std::string_view operation_name, const Dims& extents);
STRIDEWISE_ERROR_FACTORY extent_too_large(std::string_view operation_name, std::size_t axis);
STRIDEWISE_ERROR_FACTORY address_too_high(std::string_view operation_name, const Dims& extents);
STRIDEWISE_ERROR_FACTORY too_many_bytes(std::string_view operation_name, std::int64_t size,
                                        std::int64_t item_size);
STRIDEWISE_ERROR_FACTORY too_many_to_enumerate(std::string_view operation_name, std::int64_t count,
                                               std::int64_t limit);

// out_of_bounds
STRIDEWISE_ERROR_FACTORY negative_address(std::string_view operation_name, const Dims& extents,
                                          const Dims& strides, std::int64_t offset);
STRIDEWISE_ERROR_FACTORY index_out_of_range(std::string_view operation_name, std::int64_t index,
                                            std::size_t axis, std::int64_t extent);
STRIDEWISE_ERROR_FACTORY storage_too_small(std::string_view operation_name, std::int64_t required,
                                           std::int64_t size);
STRIDEWISE_ERROR_FACTORY buffer_too_small(std::string_view buffer, std::int64_t required,
                                          std::size_t size);

// needs_copy
STRIDEWISE_ERROR_FACTORY view_needs_copy(std::string_view operation_name, const Dims& extents,
                                         const Dims& strides, std::int64_t offset,
                                         const Dims& target);

// self_overlap
STRIDEWISE_ERROR_FACTORY destination_self_overlap(const Dims& extents, const Dims& strides,
                                                  std::int64_t offset);

}  // namespace stridewise::errors
