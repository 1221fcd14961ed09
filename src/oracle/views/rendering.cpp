#include "oracle/views/rendering.hpp"

#include <algorithm>
#include <format>
#include <span>

#include "core/join.hpp"
#include "stridewise/notation.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {

namespace {

using Numbers = std::vector<std::int64_t>;

constexpr std::size_t max_shown_count = 16;

/// A list, or if it is long, the part where it first differs from another.
std::string format_numbers(const Numbers& numbers, const std::optional<Numbers>& other) {
  if (numbers.size() <= max_shown_count) return std::format("[{}]", join(numbers, ", "));
  std::size_t first = other ? std::ranges::mismatch(numbers, *other).in1 - numbers.begin() : 0;
  first = std::min(first, numbers.size() - 1);
  const auto part =
      std::span(numbers).subspan(first).first(std::min<std::size_t>(numbers.size() - first, 8));
  return std::format("from number {} of {}: [{}{}]", first, numbers.size(), join(part, ", "),
                     first + part.size() < numbers.size() ? ", ..." : "");
}

std::string describe_view(const Reply& reply, const Reply& other) {
  const Description& view = *reply.view;
  std::string text = "shape " + stridewise::to_string(view.shape);
  if (view.strides && view.offset) text = notation::layout(view.shape, *view.strides, *view.offset);
  if (view.strides && !view.offset) text += ", strides " + stridewise::to_string(*view.strides);
  if (view.offset && !view.strides) text += std::format(", offset {}", *view.offset);
  const auto add = [&](std::string_view name, const auto& value, const auto& other_value) {
    if (value && other_value && *value != *other_value)
      text += std::format(", {} {}", name, *value);
  };
  if (other.view && other.view->shape == view.shape) {
    add("c_contiguous", view.c_contiguous, other.view->c_contiguous);
    add("f_contiguous", view.f_contiguous, other.view->f_contiguous);
    add("required_size", view.required_size, other.view->required_size);
  }
  visit_query_results([&]<class T>(std::string_view name, std::optional<T> Reply::* member) {
    if constexpr (std::is_same_v<T, Numbers>) {
      if (reply.*member)
        text += std::format(", {} {}", name, format_numbers(*(reply.*member), other.*member));
    } else if constexpr (!std::is_same_v<T, Dims>) {
      add(name, reply.*member, other.*member);
    }
  });
  if (reply.read_shape && reply.read_shape != view.shape)
    text += ", read with shape " + stridewise::to_string(*reply.read_shape);
  if (reply.read_contiguous == false) text += ", read into a tensor that is not contiguous";
  return text;
}

}  // namespace

Rendering render_case(Case test_case) {
  test_case.id = 1;
  return {to_string(test_case), to_json(test_case)};
}

Rendering render_reply(Reply reply, const Reply& other) {
  std::string text = "a result";
  if (reply.status == ReplyStatus::ok && reply.view) text = describe_view(reply, other);
  if (reply.status == ReplyStatus::rejected) text = "a rejection";
  if (reply.status == ReplyStatus::crashed) text = "a crash";
  if (reply.status == ReplyStatus::timed_out) text = "a timeout";
  if (reply.status == ReplyStatus::exception) text = "an exception";
  reply.id = 1;
  return {reply.message ? text + ": " + *reply.message : text, to_json(reply)};
}

}  // namespace stridewise::oracle
