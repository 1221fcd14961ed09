// Operations that pick elements by their indices.

#include <algorithm>

#include "reference/exact.hpp"

namespace stridewise::reference {
namespace {

/// Keeps the indices start, start + step, ... before stop, as Python's `slice.indices` finds them.
void slice_axis(ExactLayout& layout, std::size_t position, const Range& range) {
  Axis& axis = layout.axes[position];
  const Integer step = range.step.value_or(1);
  const bool forward = step > 0;
  const Integer lowest = forward ? 0 : -1;
  const Integer highest = axis.extent + lowest;
  const auto resolve_bound = [&](const std::optional<std::int64_t>& specified,
                                 const Integer& default_value) {
    if (!specified) return default_value;
    return Integer(
        std::clamp(*specified < 0 ? *specified + axis.extent : *specified, lowest, highest));
  };
  const Integer start = resolve_bound(range.start, forward ? lowest : highest);
  const Integer stop = resolve_bound(range.stop, forward ? highest : lowest);
  const Integer distance = forward ? stop - start : start - stop;

  axis.extent = distance > 0 ? (distance - 1) / abs(step) + 1 : 0;
  if (axis.extent > 0) layout.offset += start * axis.stride;
  axis.stride *= step;
}

template <class Kind>
std::size_t count_items(const IndexItems& items) {
  return std::ranges::count_if(items, [](auto item) { return std::holds_alternative<Kind>(item); });
}

/// The items with one integer or range for each axis: the ellipsis, or the end, stands for `:`s.
Result<IndexItems> expand_ellipsis(const IndexItems& items, std::size_t rank) {
  constexpr std::string_view operation_name = op::Index::name;
  const std::size_t integers = count_items<std::int64_t>(items);
  const std::size_t indexed = integers + count_items<Range>(items);
  if (indexed > rank) return errors::wrong_length(operation_name, "indices", indexed, rank);
  const std::size_t result_rank = rank - integers + count_items<NewAxis>(items);
  if (result_rank > max_rank) return errors::too_many_axes(operation_name, result_rank);
  if (count_items<Ellipsis>(items) > 1) return errors::multiple_ellipses();

  IndexItems specified = items;
  if (count_items<Ellipsis>(specified) == 0) specified.push_back(ellipsis);
  IndexItems result;
  for (const IndexItem& item : specified) {
    if (std::holds_alternative<Ellipsis>(item)) {
      result.resize(result.size() + rank - indexed, Range{});
    } else {
      result.push_back(item);
    }
  }

  std::size_t axis = 0;
  for (const IndexItem& item : result) {
    const auto* range = std::get_if<Range>(&item);
    if (range != nullptr && range->step == 0) return errors::zero_step(operation_name, axis);
    if (!std::holds_alternative<NewAxis>(item)) ++axis;
  }
  return result;
}

}  // namespace

Result<Layout> Layout::apply(const op::AsStrided& op) const {
  if (op.strides.size() != op.shape.size()) {
    return errors::wrong_length(op.name, "strides", op.strides.size(), op.shape.size());
  }
  auto result = ExactLayout(op.shape, op.strides, op.offset).to_layout(op.name);
  if (result && result->required_size() > required_size()) {
    return errors::storage_too_small(op.name, result->required_size(), required_size());
  }
  return result;
}

Result<Layout> Layout::apply(const op::Slice& op) const {
  const auto axis = normalize_axis(op.name, op.axis, rank());
  if (!axis) return axis.error();
  if (op.range.step == 0) return errors::zero_step(op.name, *axis);
  ExactLayout result(*this);
  slice_axis(result, *axis, op.range);
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::Flip& op) const {
  const auto axis = normalize_axis(op.name, op.axis, rank());
  if (!axis) return axis.error();
  return *this | slice(op.axis, {.step = -1});
}

Result<Layout> Layout::apply(const op::Select& op) const {
  const auto axis = normalize_axis(op.name, op.axis, rank());
  if (!axis) return axis.error();
  const auto index = normalize_index(op.name, op.index, *axis, extents()[*axis]);
  if (!index) return index.error();
  ExactLayout result(*this);
  result.offset += *index * result.remove(*axis).stride;
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::Index& op) const {
  const auto items = expand_ellipsis(op.items, rank());
  if (!items) return items.error();
  ExactLayout result(*this);
  std::size_t old_axis = 0;
  std::size_t new_axis_position = 0;
  for (const IndexItem& item : *items) {
    if (const auto* integer = std::get_if<std::int64_t>(&item)) {
      const auto index = normalize_index(op.name, *integer, old_axis, extents()[old_axis]);
      if (!index) return index.error();
      result.offset += *index * result.remove(new_axis_position).stride;
      ++old_axis;
    } else if (const auto* range = std::get_if<Range>(&item)) {
      slice_axis(result, new_axis_position++, *range);
      ++old_axis;
    } else {
      result.insert(new_axis_position++, {.extent = 1, .stride = 0});
    }
  }
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::Diagonal& op) const {
  if (rank() < 2) return errors::too_few_axes(op.name, rank(), 2);
  const auto axis0 = normalize_axis(op.name, op.axis0, rank());
  if (!axis0) return axis0.error();
  const auto axis1 = normalize_axis(op.name, op.axis1, rank());
  if (!axis1) return axis1.error();
  if (*axis0 == *axis1) return errors::repeated_axis(op.name, *axis0);

  ExactLayout result(*this);
  const Axis rows = result.axes[*axis0];
  const Axis columns = result.axes[*axis1];
  const Integer first_row = op.offset < 0 ? -Integer(op.offset) : 0;
  const Integer first_column = op.offset > 0 ? op.offset : 0;
  const Integer length = std::min(rows.extent - first_row, columns.extent - first_column);

  result.remove(std::max(*axis0, *axis1));
  result.remove(std::min(*axis0, *axis1));
  result.axes.push_back({length > 0 ? length : 0, rows.stride + columns.stride});
  if (length > 0) result.offset += first_row * rows.stride + first_column * columns.stride;
  return result.to_layout(op.name);
}

Result<Layout> Layout::apply(const op::Unfold& op) const {
  if (rank() == max_rank) return errors::too_many_axes(op.name, rank() + 1);
  const auto axis = normalize_axis(op.name, op.axis, rank());
  if (!axis) return axis.error();
  const std::int64_t extent = extents()[*axis];
  if (op.size < 0 || op.size > extent) return errors::bad_window(*axis, extent, op.size);
  if (op.step < 1) return errors::below_minimum(op.name, "step", op.step, 1);

  ExactLayout result(*this);
  const Integer stride = strides_[*axis];
  result.axes[*axis] = {(Integer(extent) - op.size) / op.step + 1, stride * op.step};
  result.axes.push_back({op.size, stride});
  return result.to_layout(op.name);
}

}  // namespace stridewise::reference
