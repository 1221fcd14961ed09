// The operations defined by a map from each result index to an operand index.

#include <variant>

#include "properties/model/address_list.hpp"

namespace stridewise::model {
namespace {

/// The indices of an axis of `extent` that Python's `start:stop:step` keeps; the step is not 0.
Dims get_slice_indices(const Range& range, std::int64_t extent) {
  const Int128 step = range.step.value_or(1);
  // Forwards, the ends lie in [0, extent]. Backwards, in [-1, extent - 1].
  const Int128 low = step > 0 ? 0 : -1;
  const Int128 high = low + extent;
  const auto end = [&](const std::optional<std::int64_t>& bound, Int128 default_value) {
    return bound ? std::clamp(*bound < 0 ? *bound + Int128{extent} : *bound, low, high)
                 : default_value;
  };
  const Int128 stop = end(range.stop, step > 0 ? high : low);
  Dims kept;
  for (Int128 i = end(range.start, step > 0 ? low : high); step > 0 ? i < stop : i > stop;
       i += step) {
    kept.push_back(static_cast<std::int64_t>(i));
  }
  return kept;
}

template <class Item>
std::size_t count_items(const IndexItems& items) {
  return std::ranges::count_if(
      items, [](const IndexItem& item) { return std::holds_alternative<Item>(item); });
}

/// The same indexing with `:` for each axis that the ellipsis, or else the end, stands for.
IndexItems expand_ellipsis(const IndexItems& items, std::size_t ellipsis_axis_count) {
  IndexItems result;
  for (const IndexItem& item : items) {
    if (std::holds_alternative<Ellipsis>(item)) {
      result.resize(result.size() + std::exchange(ellipsis_axis_count, 0), Range{});
    } else {
      result.push_back(item);
    }
  }
  result.resize(result.size() + ellipsis_axis_count, Range{});
  return result;
}

}  // namespace

Result<Dims> inverse_permutation(const Dims& axes) {
  const auto forward = normalize_permutation(axes, axes.size());
  if (!forward) return forward.error();
  Dims inverse;
  for (const std::int64_t axis : make_iota(axes.size())) {
    inverse.push_back(std::ranges::find(*forward, axis) - forward->begin());
  }
  return inverse;
}

Result<Layout> Layout::apply(const op::Permute& op) const {
  const auto axes = normalize_permutation(op.axes, rank());
  if (!axes) return axes.error();
  return define_layout(gather(shape, *axes), [&](const Dims& index) {
    Dims old(rank());
    for (std::size_t i = 0; i < rank(); ++i) old[(*axes)[i]] = index[i];
    return at(old);
  });
}

Result<Layout> Layout::apply(const op::Transpose& op) const {
  const auto a = normalize_index(op.axis0, rank());
  const auto b = normalize_index(op.axis1, rank());
  if (!a || !b) return make_error(bad_axis);
  return apply(permute(with_replaced(with_replaced(make_iota(rank()), *a, *b), *b, *a)));
}

Result<Layout> Layout::apply(const op::MoveAxis& op) const {
  const auto from = normalize_index(op.source, rank());
  const auto to = normalize_index(op.destination, rank());
  if (!from || !to) return make_error(bad_axis);
  return apply(permute(with_inserted(with_removed(make_iota(rank()), *from), *to, *from)));
}

Result<Layout> Layout::apply(const op::Slice& op) const {
  const auto axis = normalize_index(op.axis, rank());
  if (!axis) return make_error(bad_axis);
  if (op.range.step == 0) return make_error(bad_argument);
  const Dims kept = get_slice_indices(op.range, shape[*axis]);
  return define_layout(with_replaced(shape, *axis, std::ssize(kept)), [&](const Dims& index) {
    return at(with_replaced(index, *axis, kept[index[*axis]]));
  });
}

Result<Layout> Layout::apply(const op::Select& op) const {
  const auto axis = normalize_index(op.axis, rank());
  if (!axis) return make_error(bad_axis);
  const auto selected = normalize_index(op.index, shape[*axis]);
  if (!selected) return make_error(out_of_bounds);
  return define_layout(with_removed(shape, *axis), [&](const Dims& index) {
    return at(with_inserted(index, *axis, *selected));
  });
}

Result<Layout> Layout::apply(const op::Flip& op) const {
  const auto axis = normalize_index(op.axis, rank());
  if (!axis) return make_error(bad_axis);
  return define_layout(shape, [&](const Dims& index) {
    return at(with_replaced(index, *axis, shape[*axis] - 1 - index[*axis]));
  });
}

Result<Layout> Layout::apply(const op::Diagonal& op) const {
  if (rank() < 2) return make_error(bad_rank);
  const auto a = normalize_index(op.axis0, rank());
  const auto b = normalize_index(op.axis1, rank());
  if (!a || !b || a == b) return make_error(bad_axis);
  Dims rows;  // Each i for which (i, i + offset) exists.
  for (std::int64_t i = 0; i < shape[*a]; ++i) {
    if (0 <= Int128{i} + op.offset && Int128{i} + op.offset < shape[*b]) rows.push_back(i);
  }
  const Dims others =
      with_removed(with_removed(make_iota(rank()), std::max(*a, *b)), std::min(*a, *b));
  return define_layout(with_inserted(gather(shape, others), others.size(), std::ssize(rows)),
                       [&](const Dims& index) {
                         Dims old(rank());
                         for (std::size_t i = 0; i < others.size(); ++i) old[others[i]] = index[i];
                         old[*a] = rows[index.back()];
                         old[*b] = rows[index.back()] + op.offset;
                         return at(old);
                       });
}

Result<Layout> Layout::apply(const op::Unfold& op) const {
  if (rank() == max_rank) return make_error(bad_rank);
  const auto axis = normalize_index(op.axis, rank());
  if (!axis) return make_error(bad_axis);
  if (op.size < 0 || op.size > shape[*axis] || op.step < 1) return make_error(bad_argument);
  std::int64_t windows = 0;
  while (Int128{windows} * op.step + op.size <= shape[*axis]) ++windows;
  return define_layout(with_inserted(with_replaced(shape, *axis, windows), rank(), op.size),
                       [&](const Dims& index) {
                         return at(with_replaced(with_removed(index, rank()), *axis,
                                                 index[*axis] * op.step + index.back()));
                       });
}

Result<Layout> Layout::apply(const op::Index& op) const {
  const std::size_t integers = count_items<std::int64_t>(op.items);
  const std::size_t indexed_axis_count = integers + count_items<Range>(op.items);
  if (indexed_axis_count > rank()) return make_error(bad_rank);
  if (rank() - integers + count_items<NewAxis>(op.items) > max_rank) return make_error(bad_rank);
  if (count_items<Ellipsis>(op.items) > 1) return make_error(bad_argument);
  for (const IndexItem& item : op.items) {
    const auto* range = std::get_if<Range>(&item);
    if (range && range->step == 0) return make_error(bad_argument);
  }

  // Each integer or range keeps some indices of its axis. The addresses are those of every
  // combination in turn; dropped and new axes have one index, and so change only the shape.
  std::vector<Dims> kept;
  Dims result_shape;
  for (const IndexItem& item : expand_ellipsis(op.items, rank() - indexed_axis_count)) {
    if (const auto* integer = std::get_if<std::int64_t>(&item)) {
      const auto selected = normalize_index(*integer, shape[kept.size()]);
      if (!selected) return make_error(out_of_bounds);
      kept.push_back({*selected});
    } else if (const auto* range = std::get_if<Range>(&item)) {
      kept.push_back(get_slice_indices(*range, shape[kept.size()]));
      result_shape.push_back(std::ssize(kept.back()));
    } else {
      result_shape.push_back(1);
    }
  }
  Dims counts;
  for (const Dims& indices : kept) counts.push_back(std::ssize(indices));
  Layout combinations = list_addresses(counts, [&](Dims index) {
    for (std::size_t axis = 0; axis < rank(); ++axis) index[axis] = kept[axis][index[axis]];
    return at(index);
  });
  return Layout{result_shape, std::move(combinations.addresses)};
}

Result<Layout> Layout::apply(const op::BroadcastTo& op) const {
  if (op.shape.size() > max_rank || op.shape.size() < rank()) return make_error(bad_rank);
  if (has_negative(op.shape)) return make_error(bad_argument);
  const std::size_t added = op.shape.size() - rank();
  for (std::size_t axis = 0; axis < rank(); ++axis) {
    if (shape[axis] != 1 && shape[axis] != op.shape[added + axis])
      return make_error(shape_mismatch);
  }
  return define_layout(op.shape, [&](const Dims& index) {
    Dims old;
    for (std::size_t axis = 0; axis < rank(); ++axis) {
      old.push_back(shape[axis] == 1 ? 0 : index[added + axis]);
    }
    return at(old);
  });
}

Result<Dims> common_shape(std::span<const Dims> shapes) {
  Dims common;
  for (const Dims& shape : shapes) common.resize(std::max(common.size(), shape.size()), 1);
  if (common.size() > max_rank) return make_error(bad_rank);
  if (std::ranges::any_of(shapes, has_negative)) return make_error(bad_argument);
  for (const Dims& shape : shapes) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      std::int64_t& common_extent = common[common.size() - shape.size() + axis];
      if (common_extent == 1) common_extent = shape[axis];
      if (shape[axis] != 1 && shape[axis] != common_extent) return make_error(shape_mismatch);
    }
  }
  if (const auto valid = check_shape(common); !valid) return valid.error();
  return common;
}

Result<Layout> Layout::apply(const op::BroadcastWith& op) const {
  const auto common = common_shape(std::array{shape, op.shape});
  if (!common) return common.error();
  return apply(broadcast_to(*common));
}

Result<std::vector<Layout>> broadcast(std::span<const Layout> layouts) {
  std::vector<Dims> shapes;
  for (const Layout& layout : layouts) shapes.push_back(layout.shape);
  const auto common = common_shape(shapes);
  if (!common) return common.error();
  std::vector<Layout> results;
  for (const Layout& layout : layouts) results.push_back(*layout.apply(broadcast_to(*common)));
  return results;
}

}  // namespace stridewise::model
