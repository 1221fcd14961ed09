// Queries on a layout, computed from its address list.

#include "properties/model/address_list.hpp"

namespace stridewise::model {
namespace {

bool is_consecutive(const std::vector<Int128>& addresses) {
  return std::ranges::adjacent_find(addresses, [](Int128 a, Int128 b) { return b != a + 1; }) ==
         addresses.end();
}

std::vector<Int128> sort_addresses(std::vector<Int128> addresses) {
  std::ranges::sort(addresses);
  return addresses;
}

}  // namespace

Result<std::int64_t> Layout::extent(std::int64_t axis) const {
  const auto found = normalize_index(axis, rank());
  if (!found) return make_error(bad_axis);
  return shape[*found];
}

Result<std::int64_t> Layout::stride(std::int64_t axis) const {
  const auto found = normalize_index(axis, rank());
  if (!found) return make_error(bad_axis);
  return static_cast<std::int64_t>(get_axis_step(*found));
}

Result<std::int64_t> Layout::address(const Dims& index) const {
  if (index.size() != rank()) return make_error(bad_rank);
  Dims normalized;
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    const auto found = normalize_index(index[axis], shape[axis]);
    if (!found) return make_error(out_of_bounds);
    normalized.push_back(*found);
  }
  return static_cast<std::int64_t>(at(normalized));
}

std::optional<std::int64_t> Layout::lowest_address() const {
  if (is_empty()) return std::nullopt;
  return static_cast<std::int64_t>(std::ranges::min(addresses));
}

std::optional<std::int64_t> Layout::highest_address() const {
  if (is_empty()) return std::nullopt;
  return static_cast<std::int64_t>(std::ranges::max(addresses));
}

std::int64_t Layout::required_size() const { return highest_address().value_or(-1) + 1; }

Result<void> Layout::check_fits(std::int64_t storage_size) const {
  if (storage_size < 0) return make_error(bad_argument);
  for (const Int128 address : addresses) {
    if (address >= storage_size) return make_error(out_of_bounds);
  }
  return {};
}

bool Layout::is_c_contiguous() const { return is_consecutive(addresses); }

bool Layout::is_f_contiguous() const {
  Dims reversed = make_iota(rank());
  std::ranges::reverse(reversed);
  return apply(permute(reversed))->is_c_contiguous();
}

bool Layout::is_dense() const { return is_consecutive(sort_addresses(addresses)); }

Dims Layout::memory_order() const {
  Dims order = make_iota(rank());
  Dims non_unit_axes;
  std::ranges::copy_if(order, std::back_inserter(non_unit_axes),
                       [&](std::int64_t axis) { return shape[axis] != 1; });
  Dims sorted_axes = non_unit_axes;
  std::ranges::sort(sorted_axes, {}, [&](std::int64_t axis) {
    return std::pair(-std::max(get_axis_step(axis), -get_axis_step(axis)), axis);
  });
  for (std::size_t i = 0; i < non_unit_axes.size(); ++i) order[non_unit_axes[i]] = sorted_axes[i];
  return order;
}

bool Layout::strides_descend() const { return memory_order() == make_iota(rank()); }

bool Layout::contains_address(std::int64_t address) const {
  return std::ranges::find(addresses, address) != addresses.end();
}

bool Layout::has_self_overlap() const {
  const std::vector<Int128> sorted_addresses = sort_addresses(addresses);
  return std::ranges::adjacent_find(sorted_addresses) != sorted_addresses.end();
}

bool share_a_byte(Int128 a, Int128 a_size, Int128 b, Int128 b_size) {
  return a * a_size < (b + 1) * b_size && b * b_size < (a + 1) * a_size;
}

Result<bool> overlap(const Layout& a, std::int64_t a_size, const Layout& b, std::int64_t b_size) {
  if (a_size < 1 || b_size < 1) return make_error(bad_argument);
  if (Int128{a.required_size()} * a_size > int64_max) return make_error(overflow);
  if (Int128{b.required_size()} * b_size > int64_max) return make_error(overflow);
  for (const Int128 in_a : a.addresses) {
    for (const Int128 in_b : b.addresses) {
      if (share_a_byte(in_a, a_size, in_b, b_size)) return true;
    }
  }
  return false;
}

}  // namespace stridewise::model
