#pragma once

// The view operations as plain values, shared by every implementation. Each lists its fields in
// `visit_fields`, from which the notation, JSON, the JSON schema and shrinking follow.
// A negative axis or index counts from the end.

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "stridewise/dims.hpp"
#include "stridewise/result.hpp"

namespace stridewise {

/// Python's `start:stop:step`.
struct Range {
  std::optional<std::int64_t> start = std::nullopt;
  std::optional<std::int64_t> stop = std::nullopt;
  std::optional<std::int64_t> step = std::nullopt;
};
struct NewAxis {};
struct Ellipsis {};

/// One entry of NumPy's basic indexing.
using IndexItem = std::variant<std::int64_t, Range, NewAxis, Ellipsis>;
using IndexItems = InlineVector<IndexItem>;

inline constexpr NewAxis new_axis;
inline constexpr Ellipsis ellipsis;

namespace op {

/// What the integers in a field mean.
enum class Role {
  axis,
  shape,
  window_size,
  index,
  step,
  stride,
  offset,
  diagonal_offset,
  item_size
};

struct Field {
  constexpr Field(std::string_view field_name, Role field_role, bool can_be_omitted = false)
      : name(field_name), role(field_role), is_optional(can_be_omitted) {}

  std::string_view name;
  Role role;
  bool is_optional;  ///< The notation may omit it.
};

inline constexpr bool has_default = true;

/// Any layout that fits the storage which the present one requires.
struct AsStrided {
  static constexpr std::string_view name = "as_strided";
  Dims shape;
  Dims strides;
  std::int64_t offset = 0;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"shape", Role::shape}, self.shape);
    visit(Field{"strides", Role::stride}, self.strides);
    visit(Field{"offset", Role::offset, has_default}, self.offset);
  }
};

/// Result axis i is old axis `axes[i]`.
struct Permute {
  static constexpr std::string_view name = "permute";
  Dims axes;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axes", Role::axis}, self.axes);
  }
};

/// Swaps two axes, which may be the same.
struct Transpose {
  static constexpr std::string_view name = "transpose";
  std::int64_t axis0 = 0;
  std::int64_t axis1 = 0;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis0", Role::axis}, self.axis0);
    visit(Field{"axis1", Role::axis}, self.axis1);
  }
};

/// Keeps the indices that Python's `slice.indices` gives.
struct Slice {
  static constexpr std::string_view name = "slice";
  std::int64_t axis = 0;
  Range range;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis", Role::axis}, self.axis);
    visit(Field{"start", Role::index, has_default}, self.range.start);
    visit(Field{"stop", Role::index, has_default}, self.range.stop);
    visit(Field{"step", Role::step, has_default}, self.range.step);
  }
};

/// Drops an axis at one index.
struct Select {
  static constexpr std::string_view name = "select";
  std::int64_t axis = 0;
  std::int64_t index = 0;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis", Role::axis}, self.axis);
    visit(Field{"index", Role::index}, self.index);
  }
};

/// Reverses an axis.
struct Flip {
  static constexpr std::string_view name = "flip";
  std::int64_t axis = 0;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis", Role::axis}, self.axis);
  }
};

/// Drops an axis of extent 1; every one, if none is named.
struct Squeeze {
  static constexpr std::string_view name = "squeeze";
  std::optional<std::int64_t> axis;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis", Role::axis, has_default}, self.axis);
  }
};

/// Inserts an axis of extent 1, which is axis `axis` of the result.
struct Unsqueeze {
  static constexpr std::string_view name = "unsqueeze";
  std::int64_t axis = 0;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis", Role::axis}, self.axis);
  }
};

/// Aligns on the right; an extent of 1 stretches to any extent, with stride 0.
struct BroadcastTo {
  static constexpr std::string_view name = "broadcast_to";
  Dims shape;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"shape", Role::shape}, self.shape);
  }
};

/// Broadcasts to the common shape of the layout's and this one.
struct BroadcastWith {
  static constexpr std::string_view name = "broadcast_with";
  Dims shape;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"shape", Role::shape}, self.shape);
  }
};

/// The same addresses in row-major order. One extent may be -1, unless another is 0.
struct View {
  static constexpr std::string_view name = "view";
  Dims shape;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"shape", Role::shape}, self.shape);
  }
};

/// Replaces two axes by the elements (i, i + offset), as the last axis.
struct Diagonal {
  static constexpr std::string_view name = "diagonal";
  std::int64_t axis0 = 0;
  std::int64_t axis1 = 1;
  std::int64_t offset = 0;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis0", Role::axis, has_default}, self.axis0);
    visit(Field{"axis1", Role::axis, has_default}, self.axis1);
    visit(Field{"offset", Role::diagonal_offset, has_default}, self.offset);
  }
};

/// `(n - size) / step + 1` windows on the axis; the window is a new last axis.
struct Unfold {
  static constexpr std::string_view name = "unfold";
  std::int64_t axis = 0;
  std::int64_t size = 0;
  std::int64_t step = 1;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis", Role::axis}, self.axis);
    visit(Field{"size", Role::window_size}, self.size);
    visit(Field{"step", Role::step, has_default}, self.step);
  }
};

/// NumPy's basic indexing.
struct Index {
  static constexpr std::string_view name = "index";
  IndexItems items;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"items", Role::index}, self.items);
  }
};

/// Moves one axis to a new position; the others keep their order.
struct MoveAxis {
  static constexpr std::string_view name = "move_axis";
  std::int64_t source = 0;
  std::int64_t destination = 0;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"source", Role::axis}, self.source);
    visit(Field{"destination", Role::axis}, self.destination);
  }
};

/// The view that merges the axes from `first_axis` to `last_axis`. A scalar counts as shape (1).
struct Flatten {
  static constexpr std::string_view name = "flatten";
  std::int64_t first_axis = 0;
  std::int64_t last_axis = -1;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"first_axis", Role::axis, has_default}, self.first_axis);
    visit(Field{"last_axis", Role::axis, has_default}, self.last_axis);
  }
};

/// The view that splits one axis into `shape`, where -1 means what it does in View.
struct Unflatten {
  static constexpr std::string_view name = "unflatten";
  std::int64_t axis = 0;
  Dims shape;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"axis", Role::axis}, self.axis);
    visit(Field{"shape", Role::shape}, self.shape);
  }
};

/// The same bytes as items of another size; the last axis takes up the difference.
struct Reinterpret {
  static constexpr std::string_view name = "reinterpret";
  std::int64_t from_size = 1;
  std::int64_t to_size = 1;
  static void visit_fields(auto& self, auto&& visit) {
    visit(Field{"from_size", Role::item_size}, self.from_size);
    visit(Field{"to_size", Role::item_size}, self.to_size);
  }
};

/// The fewest axes that visit the same addresses in the same order; shape (0) if there are none.
struct Coalesce {
  static constexpr std::string_view name = "coalesce";
  static void visit_fields(auto& /*self*/, auto&& /*visit*/) {}
};

/// Every operation, and any that a user of this list adds.
template <class... Extra>
using AnyOf = std::variant<AsStrided, Permute, Transpose, Slice, Select, Flip, Squeeze, Unsqueeze,
                           BroadcastTo, BroadcastWith, View, Diagonal, Unfold, Index, MoveAxis,
                           Flatten, Unflatten, Reinterpret, Coalesce, Extra...>;

template <class Layout, class Op>
concept Applies = requires(const Layout& layout, const Op& op) { layout.apply(op); };

template <class Layout, class Op>
  requires Applies<Layout, Op>
Result<Layout> operator|(const Layout& layout, const Op& op) {
  return layout.apply(op);
}

template <class Layout, class... Ops>
  requires(Applies<Layout, Ops> && ...)
Result<Layout> operator|(const Layout& layout, const std::variant<Ops...>& any) {
  return std::visit([&](const auto& op) { return layout.apply(op); }, any);
}

/// Passes an earlier error on, so that a chain is checked once.
template <class Layout, class Op>
auto operator|(const Result<Layout>& layout, const Op& op) -> decltype(*layout | op) {
  if (!layout) return layout.error();
  return *layout | op;
}

}  // namespace op

using Operation = op::AnyOf<>;

inline op::AsStrided as_strided(Dims shape, Dims strides, std::int64_t offset = 0) {
  return {std::move(shape), std::move(strides), offset};
}
inline op::Permute permute(Dims axes) { return {std::move(axes)}; }
inline op::Transpose transpose(std::int64_t axis0, std::int64_t axis1) { return {axis0, axis1}; }
inline op::Slice slice(std::int64_t axis, const Range& range) { return {axis, range}; }
inline op::Select select(std::int64_t axis, std::int64_t index) { return {axis, index}; }
inline op::Flip flip(std::int64_t axis) { return {axis}; }
inline op::Squeeze squeeze(std::optional<std::int64_t> axis = std::nullopt) { return {axis}; }
inline op::Unsqueeze unsqueeze(std::int64_t axis) { return {axis}; }
inline op::BroadcastTo broadcast_to(Dims shape) { return {std::move(shape)}; }
inline op::BroadcastWith broadcast_with(Dims shape) { return {std::move(shape)}; }
inline op::View view(Dims shape) { return {std::move(shape)}; }
inline op::Diagonal diagonal(std::int64_t axis0, std::int64_t axis1, std::int64_t offset = 0) {
  return {axis0, axis1, offset};
}
inline op::Unfold unfold(std::int64_t axis, std::int64_t size, std::int64_t step = 1) {
  return {axis, size, step};
}
inline op::Index index(IndexItems items) { return {std::move(items)}; }
inline op::MoveAxis move_axis(std::int64_t source, std::int64_t destination) {
  return {source, destination};
}
inline op::Flatten flatten(std::int64_t first_axis = 0, std::int64_t last_axis = -1) {
  return {first_axis, last_axis};
}
inline op::Unflatten unflatten(std::int64_t axis, Dims shape) { return {axis, std::move(shape)}; }
inline op::Reinterpret reinterpret(std::int64_t from_size, std::int64_t to_size) {
  return {from_size, to_size};
}
inline op::Coalesce coalesce() { return {}; }

}  // namespace stridewise
