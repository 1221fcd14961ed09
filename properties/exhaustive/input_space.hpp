#pragma once

// The input space that is checked exhaustively. docs/contributing/laws.md describes it.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "stridewise/operations.hpp"
#include "stridewise/order.hpp"

namespace stridewise::properties::input_space {

inline constexpr std::size_t max_input_rank = 3;
inline constexpr std::int64_t max_input_extent = 4;
inline constexpr std::int64_t max_input_stride = 6;

/// The numbers from `first` to `last`, both included.
Dims make_range(std::int64_t first, std::int64_t last);

/// Every list of `length` entries from `values`.
std::vector<Dims> list_tuples(const Dims& values, std::size_t length);
std::vector<Dims> list_tuples_up_to(const Dims& values, std::size_t length);

/// Every valid index for `count`, negative ones included, and the first invalid one at each end.
Dims list_positions(std::size_t count);

/// Every combination of `list_positions` over the axes of `shape`, and two indices of the wrong
/// length.
std::vector<Dims> list_indices(const Dims& shape);

/// Every order, with every argument in and just outside range.
std::vector<Order> list_orders(std::size_t rank);

/// Every operation, with every argument in and just outside its range for this shape.
std::vector<Operation> list_operations(const Dims& shape);

/// Keeps one of each set of operations of the same type that have the same effect on `shape`, as
/// `slice(0, 1:)` and `slice(-1, -3:4)` have on (4).
std::vector<Operation> deduplicate_operations(const std::vector<Operation>& operations,
                                              const Dims& shape);

}  // namespace stridewise::properties::input_space
