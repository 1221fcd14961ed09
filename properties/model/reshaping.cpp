// The operations that keep the list, or its bytes, and give it another shape.

#include "properties/model/address_list.hpp"

namespace stridewise::model {
namespace {

/// `requested` with its -1, if any, replaced so that it has `count` elements.
Result<Dims> infer_extents(Dims requested, std::int64_t count) {
  if (auto* unknown = std::ranges::find(requested, -1); unknown != requested.end()) {
    *unknown = 1;
    if (has_negative(requested) || compute_product(requested) == 0) return make_error(bad_argument);
    *unknown = static_cast<std::int64_t>(count / compute_product(requested));
  }
  if (has_negative(requested)) return make_error(bad_argument);
  if (compute_product(requested) != count) return make_error(shape_mismatch);
  return requested;
}

/// The same list under a shape with as many elements.
Result<Layout> reshape_addresses(std::vector<Int128> addresses, const Dims& shape) {
  if (const auto valid = check_shape(shape); !valid) return valid.error();
  require_small(shape);
  Layout result{shape, std::move(addresses)};
  if (!result.has_strides()) return make_error(needs_copy);
  return check_addresses(std::move(result));
}

/// `shape` with the axes from `first` up to `end` replaced.
Dims splice_extents(const Dims& shape, std::size_t first, std::size_t end,
                    const Dims& replacement) {
  Dims result(shape.begin(), shape.begin() + first);
  std::ranges::copy(replacement, std::back_inserter(result));
  std::copy(shape.begin() + end, shape.end(), std::back_inserter(result));
  return result;
}

/// Every shape of `rank` extents above 1 that has `count` elements.
std::vector<Dims> list_factorizations(std::int64_t count, std::size_t rank) {
  if (rank == 0) return count == 1 ? std::vector{Dims{}} : std::vector<Dims>{};
  std::vector<Dims> shapes;
  for (std::int64_t first = 2; first <= count; ++first) {
    if (count % first != 0) continue;
    for (const Dims& rest : list_factorizations(count / first, rank - 1)) {
      shapes.push_back(with_inserted(rest, 0, first));
    }
  }
  return shapes;
}

}  // namespace

Result<Layout> Layout::apply(const op::View& op) const {
  if (op.shape.size() > max_rank) return make_error(bad_rank);
  const auto target = infer_extents(op.shape, element_count());
  if (!target) return target.error();
  return reshape_addresses(addresses, *target);
}

Result<Layout> Layout::apply(const op::Squeeze& op) const {
  if (!op.axis) {
    Dims target;
    std::ranges::remove_copy(shape, std::back_inserter(target), 1);
    return reshape_addresses(addresses, target);
  }
  const auto axis = normalize_index(*op.axis, rank());
  if (!axis) return make_error(bad_axis);
  if (shape[*axis] != 1) return make_error(shape_mismatch);
  return reshape_addresses(addresses, with_removed(shape, *axis));
}

Result<Layout> Layout::apply(const op::Unsqueeze& op) const {
  if (rank() == max_rank) return make_error(bad_rank);
  const auto axis = normalize_index(op.axis, rank() + 1);
  if (!axis) return make_error(bad_axis);
  return reshape_addresses(addresses, with_inserted(shape, *axis, 1));
}

Result<Layout> Layout::apply(const op::Flatten& op) const {
  const Dims from = is_scalar() ? Dims{1} : shape;
  const auto first = normalize_index(op.first_axis, from.size());
  const auto last = normalize_index(op.last_axis, from.size());
  if (!first || !last || first > last) return make_error(bad_axis);
  const Int128 merged = compute_product(Dims(from.begin() + *first, from.begin() + *last + 1));
  return reshape_addresses(
      addresses, splice_extents(from, *first, *last + 1, {static_cast<std::int64_t>(merged)}));
}

Result<Layout> Layout::apply(const op::Unflatten& op) const {
  if (op.shape.size() > max_rank || rank() + op.shape.size() > max_rank + 1)
    return make_error(bad_rank);
  const auto axis = normalize_index(op.axis, rank());
  if (!axis) return make_error(bad_axis);
  const auto parts = infer_extents(op.shape, shape[*axis]);
  if (!parts) return parts.error();
  return reshape_addresses(addresses, splice_extents(shape, *axis, *axis + 1, *parts));
}

// Lists every byte, and cuts that list into the new items. Each must be whole and aligned.
Result<Layout> Layout::apply(const op::Reinterpret& op) const {
  const auto [from, to] = op;
  if (from != to && is_scalar()) return make_error(bad_rank);
  if (from < 1 || to < 1) return make_error(bad_argument);
  if (from == to) return *this;
  const Int128 row_bytes = Int128{shape.back()} * from;
  if (row_bytes % to != 0) return make_error(shape_mismatch);
  if (row_bytes / to > int64_max) return make_error(overflow);
  const Dims target = with_replaced(shape, rank() - 1, static_cast<std::int64_t>(row_bytes / to));
  if (const auto valid = check_shape(target); !valid) return valid.error();

  require_small({element_count(), from});
  std::vector<Int128> bytes;
  for (const Int128 address : addresses) {
    for (std::int64_t byte = 0; byte < from; ++byte) bytes.push_back(address * from + byte);
  }
  std::vector<Int128> items;
  for (std::int64_t i = 0; i < std::ssize(bytes); ++i) {
    if (i % to == 0) items.push_back(bytes[i] / to);
    if (bytes[i] != items.back() * to + i % to) return make_error(needs_copy);
  }
  return reshape_addresses(items, target);
}

Result<Layout> Layout::apply(const op::Coalesce& /*op*/) const {
  return coalesce({this, 1})->front();
}

// Tries every shape, the lowest ranks first, until each of the lists has strides under one.
Result<std::vector<Layout>> coalesce(std::span<const Layout> layouts) {
  if (layouts.empty()) return std::vector<Layout>{};
  for (const Layout& layout : layouts) {
    if (layout.shape != layouts.front().shape) return make_error(shape_mismatch);
  }
  if (layouts.front().is_empty()) return std::vector(layouts.size(), Layout{{0}, {}});
  std::vector<Layout> results(layouts.begin(), layouts.end());
  for (std::size_t rank = 0;; ++rank) {
    for (const Dims& shape : list_factorizations(layouts.front().element_count(), rank)) {
      for (Layout& result : results) result.shape = shape;
      if (std::ranges::all_of(results, &Layout::has_strides)) return results;
    }
  }
}

}  // namespace stridewise::model
