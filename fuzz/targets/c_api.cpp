// The C interface against the reference, with caller-filled layouts, bad ranks and null
// pointers. An error has a message and writes nothing.

#include <cstring>
#include <vector>

#include "fuzz/harness/target.hpp"
#include "properties/harness/agreement.hpp"
#include "stridewise.h"
#include "stridewise/oracle/generate.hpp"
#include "stridewise/reference/copy.hpp"
#include "stridewise/reference/overlap.hpp"

namespace stridewise::fuzz {
namespace {

using oracle::Scale;

stridewise_layout to_c(const reference::Layout& layout) {
  stridewise_layout fields = {layout.rank(), layout.offset(), {}, {}};
  std::ranges::copy(layout.extents(), fields.extents);
  std::ranges::copy(layout.strides(), fields.strides);
  return fields;
}

Result<reference::Layout> from_c(const stridewise_layout& fields) {
  if (fields.rank > max_rank) return Error{ErrorCode::bad_rank, ""};
  return reference::Layout::strided(std::span(fields.extents, fields.rank),
                                    std::span(fields.strides, fields.rank), fields.offset);
}

stridewise_range to_c(const Range& range) {
  return {range.start.value_or(7), range.stop.value_or(7), range.step.value_or(1),
          range.start.has_value(), range.stop.has_value()};
}

stridewise_index_item to_c(const IndexItem& item) {
  const auto* integer = std::get_if<std::int64_t>(&item);
  const auto* range = std::get_if<Range>(&item);
  return {static_cast<int>(item.index()), integer != nullptr ? *integer : 0,
          to_c(range != nullptr ? *range : Range{})};
}

/// Calls the C function that corresponds to an operation.
struct CallVisitor {
  const stridewise_layout* in;
  stridewise_layout* out;

  auto with_list(auto function, const Dims& list) const {
    return function(in, list.data(), list.size(), out);
  }
  auto operator()(const op::AsStrided& o) const {
    return stridewise_as_strided(in, o.shape.data(), o.strides.data(), o.shape.size(), o.offset,
                                 out);
  }
  auto operator()(const op::Permute& o) const { return with_list(stridewise_permute, o.axes); }
  auto operator()(const op::Transpose& o) const {
    return stridewise_transpose(in, o.axis0, o.axis1, out);
  }
  auto operator()(const op::Slice& o) const {
    return stridewise_slice(in, o.axis, to_c(o.range), out);
  }
  auto operator()(const op::Select& o) const { return stridewise_select(in, o.axis, o.index, out); }
  auto operator()(const op::Flip& o) const { return stridewise_flip(in, o.axis, out); }
  auto operator()(const op::Squeeze& o) const {
    return o.axis ? stridewise_squeeze(in, *o.axis, out) : stridewise_squeeze_all(in, out);
  }
  auto operator()(const op::Unsqueeze& o) const { return stridewise_unsqueeze(in, o.axis, out); }
  auto operator()(const op::BroadcastTo& o) const {
    return with_list(stridewise_broadcast_to, o.shape);
  }
  auto operator()(const op::BroadcastWith& o) const {
    return with_list(stridewise_broadcast_with, o.shape);
  }
  auto operator()(const op::View& o) const { return with_list(stridewise_view, o.shape); }
  auto operator()(const op::Diagonal& o) const {
    return stridewise_diagonal(in, o.axis0, o.axis1, o.offset, out);
  }
  auto operator()(const op::Unfold& o) const {
    return stridewise_unfold(in, o.axis, o.size, o.step, out);
  }
  auto operator()(const op::Index& o) const {
    std::vector<stridewise_index_item> items;
    for (const IndexItem& item : o.items) items.push_back(to_c(item));
    return stridewise_index(in, items.data(), items.size(), out);
  }
  auto operator()(const op::MoveAxis& o) const {
    return stridewise_move_axis(in, o.source, o.destination, out);
  }
  auto operator()(const op::Flatten& o) const {
    return stridewise_flatten(in, o.first_axis, o.last_axis, out);
  }
  auto operator()(const op::Unflatten& o) const {
    return stridewise_unflatten(in, o.axis, o.shape.data(), o.shape.size(), out);
  }
  auto operator()(const op::Reinterpret& o) const {
    return stridewise_reinterpret(in, o.from_size, o.to_size, out);
  }
  auto operator()(const op::Coalesce& /*o*/) const { return stridewise_coalesce(in, 1, out); }
};

template <class T>
void require_status(stridewise_status status, const Result<T>& expected) {
  log_value("status", stridewise_status_name(status));
  require(stridewise_status_name(status) == (expected ? "ok" : to_string(expected.error().code)),
          "the status is the reference's");
  require(expected || *stridewise_error_message() != '\0', "an error has a message");
}

bool check_operation(ChoiceSource& choices) {
  const Scale scale = choices.pick({Scale::small, Scale::any});
  const reference::Layout layout = oracle::generate_layout(choices, scale);
  Operation operation = oracle::generate_operation(choices, layout, scale);
  // C gives the two lists one length.
  if (auto* both = std::get_if<op::AsStrided>(&operation)) both->strides.resize(both->shape.size());
  stridewise_layout in = to_c(layout);
  const std::size_t axis = choices.next_index(std::max<std::size_t>(in.rank, 1));
  if (choices.next_bool(8)) {
    *choices.pick({&in.offset, &in.extents[axis], &in.strides[axis]}) =
        axis % 2 == 0 ? -1 : INT64_MAX;
  }
  if (choices.next_bool(32)) in.rank = choices.pick({std::size_t{64}, std::size_t{65}, SIZE_MAX});
  const Result<reference::Layout> input = from_c(in);
  log_value("layout", input);
  log_value("operation", operation);

  const stridewise_layout before = in;
  stridewise_layout other = in;
  stridewise_layout& out = choices.next_bool(2) ? in : other;
  const CallVisitor call =
      choices.next_bool(32) ? choices.pick({CallVisitor{nullptr, &out}, CallVisitor{&in, nullptr}})
                            : CallVisitor{&in, &out};
  const stridewise_status status = std::visit(call, operation);
  const Result<reference::Layout> expected = input | operation;
  if (call.in == nullptr || call.out == nullptr) {
    require(status == STRIDEWISE_NULL_POINTER || status == STRIDEWISE_BAD_RANK, "null is rejected");
  } else if (input || status != STRIDEWISE_BAD_RANK) {
    // Of a bad layout and an overlong list, either may be reported.
    require_status(status, expected);
  }
  if (status != STRIDEWISE_OK) {
    require(std::memcmp(&out, &before, sizeof out) == 0, "an error writes nothing");
    return false;
  }
  require(properties::are_equivalent(expected, from_c(out)), "the result is the reference's");
  stridewise_properties actual;
  require(stridewise_describe(&out, &actual) == STRIDEWISE_OK &&
              actual.element_count == expected->element_count() &&
              actual.lowest_address == expected->lowest_address().value_or(-1) &&
              actual.required_size == expected->required_size() &&
              actual.is_dense == expected->is_dense() &&
              Dims(actual.memory_order, actual.memory_order + out.rank) == expected->memory_order(),
          "the properties are the reference's");
  char text[STRIDEWISE_TEXT_SIZE];
  require(stridewise_to_string(&out, text, sizeof text) == STRIDEWISE_OK &&
              text == to_string(*from_c(out)),
          "any layout can be printed");
  return true;
}

bool check_overlap_and_copy(ChoiceSource& choices) {
  const reference::Layout to = oracle::generate_layout(choices, Scale::small);
  const reference::Layout from = oracle::generate_layout(choices, to.extents(), Scale::small);
  const std::int64_t item_size = choices.pick({1, 2, 3, 4, 8, 1, 4, 0});
  const std::int64_t needed = std::max(to.required_size(), from.required_size()) * item_size;
  const auto size = static_cast<std::size_t>(choices.next_bool(8) ? needed / 2 : needed);
  log_value("destination", to);
  log_value("source", from);
  log_value("item size and bytes", Dims{item_size, static_cast<std::int64_t>(size)});
  const stridewise_layout c_to = to_c(to);
  const stridewise_layout c_from = to_c(from);

  stridewise_overlap found;
  const Result<Overlap> overlap = find_overlap(to, item_size, from, 1);
  require_status(
      stridewise_find_overlap(&c_to, item_size, &c_from, 1, STRIDEWISE_DEFAULT_STEPS, &found),
      overlap);
  require(!overlap || found.answer == static_cast<int>(overlap->answer),
          "the overlap is the reference's");

  std::vector<std::byte> actual(size);
  for (std::size_t i = 0; i < size; ++i) actual[i] = static_cast<std::byte>(i % 251);
  std::vector<std::byte> expected = actual;
  const Result<void> copied = copy(expected, to, expected, from, item_size);
  require_status(
      stridewise_copy(actual.data(), size, &c_to, actual.data(), size, &c_from, item_size, 1),
      copied);
  require(actual == expected, "the copy is the reference's");
  return copied.has_value();
}

bool check(ChoiceSource& choices) {
  return choices.next_bool(4) ? check_overlap_and_copy(choices) : check_operation(choices);
}

const Target target("c_api", check);

}  // namespace
}  // namespace stridewise::fuzz
