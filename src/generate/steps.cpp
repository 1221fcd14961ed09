// Generates arguments that are valid for a layout for each operation, and invalidates an argument
// of any step.

#include <algorithm>

#include "generate/numbers.hpp"
#include "generate/step_fields.hpp"

namespace stridewise::oracle {
namespace {

class StepGenerator {
 public:
  StepGenerator(ChoiceSource& choices, const reference::Layout& layout, Scale scale)
      : choices_(choices), layout_(layout), extents_(layout.extents()), scale_(scale) {}

  void fill(op::AsStrided& op) {
    const std::int64_t storage = layout_.required_size();
    Dims shape = generate_extents(choices_, scale_);
    if (!choices_.next_bool(4)) {  // Usually the storage holds every element.
      while (volume(shape) > std::max<std::int64_t>(storage, 1)) {
        *std::ranges::max_element(shape) /= 2;
      }
    }
    if (storage == 0 && !shape.empty()) shape[choices_.next_index(shape.size())] = 0;
    op = generate_placement(choices_, shape, storage);
    if (choices_.next_bool(12)) add_wrapping_axes(op);
  }

  void fill(op::Permute& op) {
    op.axes = generate_permutation(choices_, rank());
    if (!choices_.next_bool(4)) return;
    for (std::int64_t& axis : op.axes) axis = maybe_from_end(axis, rank());
  }

  void fill(op::Transpose& op) { op = {generate_axis(), generate_axis()}; }
  void fill(op::MoveAxis& op) { op = {generate_axis(), generate_axis()}; }
  void fill(op::Flip& op) { op.axis = generate_axis(); }
  void fill(op::Coalesce& /*op*/) {}
  void fill(op::Unsqueeze& op) {
    op.axis = maybe_from_end(choices_.next_in_range(0, rank()), rank() + 1);
  }

  void fill(op::Slice& op) {
    op.axis = generate_axis();
    op.range = generate_range(get_extent(op.axis));
  }

  void fill(op::Select& op) {
    op.axis = generate_axis();
    op.index = generate_index(get_extent(op.axis));
  }

  void fill(op::Squeeze& op) {
    Dims unit_axes;
    for (std::int64_t axis = 0; axis < rank(); ++axis) {
      if (extents_[axis] == 1) unit_axes.push_back(axis);
    }
    if (!unit_axes.empty() && !choices_.next_bool(4)) {
      op.axis = maybe_from_end(choices_.pick(unit_axes), rank());
    } else if (choices_.next_bool(3)) {
      op.axis = generate_axis();
    }
  }

  void fill(op::BroadcastTo& op) {
    op.shape = extents_;
    for (auto added = choices_.pick({0, 1, 0, 1, 2}); added > 0; --added) op.shape.insert_at(0, 1);
    std::int64_t limit =
        std::max<std::int64_t>(get_max_element_count(scale_) / volume(extents_), 1);
    for (std::int64_t& extent : op.shape) {
      if (extent != 1 || choices_.next_bool(4)) continue;
      extent = generate_extent(choices_, limit, scale_);
      limit /= std::max<std::int64_t>(extent, 1);
    }
    if (choices_.next_bool(30)) {  // The count wraps, or is just too large.
      const Dims factors = choices_.next_bool(2)
                               ? generate_wrapping_factors(choices_, choices_.next_in_range(0, 2))
                               : Dims{limit == 1 ? int64_max : int64_max / 2 + 1, 2};
      if (volume(factors) < int64_max && scale_ == Scale::small) return;
      for (const std::int64_t factor : factors) op.shape.insert_at(0, factor);
    }
  }

  void fill(op::BroadcastWith& op) {
    op::BroadcastTo common;
    fill(common);
    op.shape = common.shape;
    for (std::int64_t& extent : op.shape) {
      if (choices_.next_bool(3)) extent = 1;
    }
    while (!op.shape.empty() && choices_.next_bool(4)) op.shape.erase_at(0);
  }

  void fill(op::View& op) {
    if (layout_.is_empty() || choices_.next_bool(3)) {
      op.shape = generate_shape_with_count(layout_.element_count(), 4);
    } else {  // Splitting each evenly spaced run never needs a copy.
      const auto runs = layout_ | coalesce();
      for (const std::int64_t run : runs->extents()) {
        for (const std::int64_t part : generate_factors(choices_, run, 3)) op.shape.push_back(part);
      }
      if (choices_.next_bool(4)) op.shape.insert_at(choices_.next_index(op.shape.size() + 1), 1);
    }
    maybe_infer_extent(op.shape);
  }

  void fill(op::Reshape& op) {
    op.shape = generate_shape_with_count(layout_.element_count(), 4);
    maybe_infer_extent(op.shape);
  }

  void fill(op::Flatten& op) {
    if (choices_.next_bool(3)) return;
    const std::int64_t last = std::max<std::int64_t>(rank(), 1) - 1;
    const std::int64_t first = choices_.next_in_range(0, last);
    op = {maybe_from_end(first, last + 1),
          maybe_from_end(choices_.next_in_range(first, last), last + 1)};
  }

  void fill(op::Unflatten& op) {
    op.axis = generate_axis();
    op.shape = generate_shape_with_count(get_extent(op.axis), 3);
    maybe_infer_extent(op.shape);
  }

  void fill(op::Diagonal& op) {
    const std::int64_t count = std::max<std::int64_t>(rank(), 2);
    const std::int64_t first = choices_.next_in_range(0, count - 1);
    const std::int64_t second = (first + choices_.next_in_range(1, count - 1)) % count;
    const std::int64_t rows = get_extent(first);
    const std::int64_t columns = get_extent(second);
    op = {maybe_from_end(first, count), maybe_from_end(second, count), 0};
    if (choices_.next_bool(5)) {
      op.offset = choices_.pick(
          {columns, -rows, wrapping_sum(columns, 1), -rows - 1, generate_edge_value(choices_)});
    } else if (choices_.next_bool(2)) {
      op.offset = choices_.next_bool(2) ? -generate_below(rows) : generate_below(columns);
    }
  }

  void fill(op::Unfold& op) {
    op.axis = generate_axis();
    const std::int64_t n = get_extent(op.axis);
    op.size = choices_.next_bool(12)
                  ? 0
                  : std::min(n, choices_.pick({std::int64_t{2}, generate_below(n) + 1, n}));
    op.step = choices_.next_bool(16) ? generate_edge_value(choices_)
                                     : choices_.pick<std::int64_t>({1, 2, 1, 3, 4, 7});
    // Windows multiply the elements, so a small layout gets few that overlap.
    if (scale_ == Scale::small &&
        volume(extents_) > max_small_element_count / std::max<std::int64_t>(op.size, 1)) {
      op.step = std::max(op.step, op.size);
    }
  }

  void fill(op::Index& op) {
    const std::int64_t indexed = choices_.next_in_range(0, rank());
    const std::int64_t ellipsis_index =
        choices_.next_bool(3) ? choices_.next_in_range(0, indexed) : -1;
    for (std::int64_t i = 0; i <= indexed; ++i) {
      if (i == ellipsis_index) op.items.push_back(ellipsis);
      if (choices_.next_bool(6)) op.items.push_back(new_axis);
      if (i == indexed) break;
      const std::int64_t n =
          extents_[ellipsis_index >= 0 && i >= ellipsis_index ? i + rank() - indexed : i];
      if (n > 0 && choices_.next_bool(3)) {
        op.items.push_back(generate_index(n));
      } else {
        op.items.push_back(choices_.next_bool(3) ? Range{} : generate_range(n));
      }
    }
  }

  void fill(op::Reinterpret& op) {
    op.to_size = choices_.pick<std::int64_t>({1, 2, 4, 3, 8});
    op.from_size = choices_.next_bool(2) ? choices_.pick<std::int64_t>({1, 2, 4, 3, 6})
                                         : op.to_size * choices_.next_in_range(1, 3);
  }

  /// Changes one argument to something that is probably invalid, but near a valid value.
  void invalidate(Step& step) {
    if (choices_.next_bool(4) && try_resize_list(step)) return;
    std::size_t count = 0;
    for_each_integer(step, [&](Role /*role*/, std::int64_t& /*value*/) { ++count; });
    if (count == 0) return;
    const std::size_t target_index = choices_.next_index(count);
    std::size_t visited_count = 0;
    std::int64_t previous = 0;
    for_each_integer(step, [&](Role role, std::int64_t& value) {
      if (visited_count++ == target_index) value = make_invalid_value(role, value, previous);
      previous = value;
    });
  }

 private:
  std::int64_t rank() const { return std::ssize(extents_); }
  std::int64_t get_extent(std::int64_t axis) const {
    const std::int64_t position = axis < 0 ? axis + rank() : axis;
    return position >= 0 && position < rank() ? extents_[position] : 1;
  }
  std::int64_t generate_below(std::int64_t n) {
    return n > 0 ? choices_.next_in_range(0, n - 1) : 0;
  }

  /// A position among `count`, sometimes counted from the end.
  std::int64_t maybe_from_end(std::int64_t position, std::int64_t count) {
    return choices_.next_bool(4) ? position - std::max<std::int64_t>(count, 1) : position;
  }
  std::int64_t generate_axis() { return maybe_from_end(generate_below(rank()), rank()); }
  std::int64_t generate_index(std::int64_t n) {
    return maybe_from_end(
        choices_.next_bool(4) ? std::max<std::int64_t>(n - 1, 0) : generate_below(n), n);
  }

  std::optional<std::int64_t> generate_bound(std::int64_t n) {
    switch (choices_.next_index(6)) {
      case 0: return std::nullopt;
      case 1: return generate_index(n);
      case 2: return choices_.next_in_range(-1, 1);
      case 3: return wrapping_sum(n, choices_.next_in_range(-1, 2));
      case 4: return wrapping_sum(-n, choices_.next_in_range(-2, 1));
      default: return generate_edge_value(choices_);
    }
  }

  Range generate_range(std::int64_t n) {
    Range result;
    if (choices_.next_bool(14)) {
      result.step =
          choices_.pick({generate_edge_value(choices_), std::max<std::int64_t>(n, 1), -n - 1});
    } else if (!choices_.next_bool(5)) {
      result.step = choices_.pick<std::int64_t>({1, 2, -1, 1, 2, -1, -2, 3, -3});
    }
    if (n == 0 || choices_.next_bool(3)) {
      result.start = generate_bound(n);
      result.stop = generate_bound(n);
      return result;
    }
    // Bounds that keep at least one element.
    const std::int64_t low = generate_below(n / 2 + 1);
    const std::int64_t high = n - 1 - generate_below((n - low - 1) / 2 + 1);
    const bool forward = result.step.value_or(1) > 0;
    const std::int64_t stop = forward ? high + 1 : low - 1;
    if (!choices_.next_bool(3)) result.start = maybe_from_end(forward ? low : high, n);
    if (!choices_.next_bool(3) && stop >= 0) result.stop = stop == n ? n : maybe_from_end(stop, n);
    return result;
  }

  /// Extents with `count` elements, or whose product wraps to `count`.
  Dims generate_shape_with_count(std::int64_t count, std::size_t max_count) {
    if (choices_.next_bool(20)) return generate_wrapping_factors(choices_, count);
    if (count == 1 && choices_.next_bool(3)) return {};
    if (count > 0) return generate_factors(choices_, count, max_count);
    Dims shape = generate_extents(choices_, choices_.next_index(max_count), scale_);
    shape.insert_at(choices_.next_index(shape.size() + 1), 0);
    return shape;
  }

  void maybe_infer_extent(Dims& shape) {
    if (!shape.empty() && choices_.next_bool(4)) shape[choices_.next_index(shape.size())] = -1;
  }

  /// Makes the span or the count wrap around 2^64 onto a value that would fit.
  void add_wrapping_axes(op::AsStrided& op) {
    const auto add_axis = [&](std::int64_t extent, std::int64_t stride) {
      const std::size_t axis = choices_.next_index(op.shape.size() + 1);
      op.shape.insert_at(axis, extent);
      op.strides.insert_at(axis, stride);
    };
    const std::int64_t sign = choices_.pick<std::int64_t>({1, 1, -1});
    switch (choices_.next_index(4)) {
      case 0: {  // One product: 2^k steps of 2^(64-k).
        const auto bits = choices_.pick<unsigned>({2, 3, 32, 62});
        add_axis((std::int64_t{1} << bits) + 1, sign * (std::int64_t{1} << (64 - bits)));
        break;
      }
      case 1:  // A sum of products that each fit.
        for (const std::int64_t stride : {int64_max, int64_max, std::int64_t{2}}) {
          add_axis(2, sign * stride);
        }
        break;
      case 2: {  // The offset plus a span.
        op.offset = int64_max - choices_.next_in_range(0, 2);
        const auto extent = choices_.pick<std::int64_t>({3, 2});
        add_axis(extent, choices_.pick({int64_max / 2 + 2, std::int64_t{2}}));
        break;
      }
      default:
        for (const std::int64_t extent :
             generate_wrapping_factors(choices_, choices_.next_in_range(0, 2))) {
          add_axis(extent, 0);
        }
    }
  }

  bool try_resize_list(Step& step) {
    bool is_resized = false;
    for_each_field(step, [&](Field /*field*/, auto& field) {
      if constexpr (field_is<decltype(field), Dims>) {
        if (is_resized) return;
        if (!field.empty() && choices_.next_bool(2)) {
          field.erase_at(choices_.next_index(field.size()));
        } else if (scale_ == Scale::any && choices_.next_bool(8)) {
          field.resize(max_rank + 1, 1);
        } else {
          field.push_back(choices_.pick<std::int64_t>({rank(), 0, 2, -1}));
        }
        is_resized = true;
      } else if constexpr (field_is<decltype(field), IndexItems>) {
        const std::size_t added = 1 + choices_.next_index(2);
        field.resize(field.size() + added, choices_.pick<IndexItem>({0, ellipsis, Range{}}));
        is_resized = true;
      }
    });
    return is_resized;
  }

  std::int64_t make_invalid_value(Role role, std::int64_t value, std::int64_t previous) {
    // `previous` is the neighbour in a list, or the axis that an index or a size belongs to.
    const std::int64_t limit = role == Role::axis ? rank() : get_extent(previous);
    // Narrow aliases are valid extents, and too large for a small layout.
    const bool stays_small = scale_ == Scale::small && role == Role::shape;
    switch (choices_.next_index(8)) {
      case 0: return wrapping_sum(value, choices_.pick<std::int64_t>({1, -1}));
      case 1: return choices_.pick<std::int64_t>({0, -1, -2, 0});
      case 2: return wrapping_sum(limit, choices_.next_in_range(0, 1));
      case 3: return wrapping_sum(-limit, -choices_.next_in_range(1, 2));
      case 4:
        return role == Role::axis ? maybe_from_end(previous, rank()) : wrapping_sum(~value, 1);
      case 5: return stays_small ? int64_min : generate_edge_value(choices_);
      case 6:
        return stays_small ? wrapping_sum(value, -(std::int64_t{1} << 32))
                           : generate_wrapping_alias(choices_, value);
      default: return role == Role::step ? 0 : wrapping_sum(value, limit);
    }
  }

  ChoiceSource& choices_;
  const reference::Layout& layout_;
  const Dims& extents_;
  Scale scale_;
};

}  // namespace

Step generate_valid_step(ChoiceSource& choices, std::size_t kind, const reference::Layout& layout,
                         Scale scale) {
  Step step = make_step(kind);
  std::visit([&](auto& op) { StepGenerator(choices, layout, scale).fill(op); }, step);
  return step;
}

Step generate_step(ChoiceSource& choices, std::size_t kind, const reference::Layout& layout,
                   Scale scale) {
  Step step = generate_valid_step(choices, kind, layout, scale);
  if (choices.next_bool(7)) StepGenerator(choices, layout, scale).invalidate(step);
  return step;
}

Operation generate_operation(ChoiceSource& choices, const reference::Layout& layout, Scale scale) {
  const Step step =
      generate_step(choices, choices.next_index(std::variant_size_v<Operation>), layout, scale);
  return std::visit(
      []<class Op>(const Op& op) -> Operation {
        if constexpr (std::is_same_v<Op, op::Reshape>) {
          return view(op.shape);
        } else {
          return op;
        }
      },
      step);
}

}  // namespace stridewise::oracle
