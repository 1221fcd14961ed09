#include "properties/harness/agreement.hpp"

#include <format>
#include <optional>
#include <variant>

#include "core/join.hpp"

namespace stridewise::properties {
namespace {

std::string format_order(order::RowMajor /*order*/) { return "RowMajor"; }
std::string format_order(order::ColumnMajor /*order*/) { return "ColumnMajor"; }
std::string format_order(const order::AxisOrder& order) {
  return "AxisOrder" + to_canonical_string(order.axes);
}
std::string format_order(order::ChannelsLast /*order*/) { return "ChannelsLast"; }
std::string format_order(const order::Strides& order) {
  return "Strides" + to_canonical_string(order.strides);
}
std::string format_order(order::PaddedRows order) {
  return std::format("PaddedRows({})", order.pitch);
}
std::string format_order(order::BatchedColumnMajor /*order*/) { return "BatchedColumnMajor"; }

/// A witness index must be in range and not negative.
std::optional<std::int64_t> get_witness_address(const model::Layout& layout, const Dims& index) {
  const auto address = layout.address(index);
  if (!address || std::ranges::any_of(index, [](std::int64_t i) { return i < 0; })) return {};
  return *address;
}

}  // namespace

std::string to_canonical_string(const Dims& extents, const Dims& strides, std::int64_t offset) {
  if (std::ranges::count(extents, 0) > 0) return to_canonical_string(extents);
  std::string steps;
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (axis > 0) steps += ',';
    steps += extents[axis] == 1 ? "_" : std::to_string(strides[axis]);
  }
  return std::format("{}:({}){:+}", to_canonical_string(extents), steps, offset);
}

std::string to_canonical_string(const model::Layout& layout) {
  return std::format("{} at [{}]", to_canonical_string(layout.shape), join(layout.addresses, " "));
}

std::string to_string(const Order& order) {
  return std::visit([](const auto& selected) { return format_order(selected); }, order);
}

bool is_correct(const Result<Overlap>& answer, const model::Layout& a, std::int64_t a_item_size,
                const model::Layout& b, std::int64_t b_item_size) {
  const auto expected = model::overlap(a, a_item_size, b, b_item_size);
  if (!expected || !answer)
    return !expected && !answer && expected.error().code == answer.error().code;
  if (!*expected) return answer->answer == Answer::no;
  const auto first = get_witness_address(a, answer->first);
  const auto second = get_witness_address(b, answer->second);
  return answer->answer == Answer::yes && first && second &&
         model::share_a_byte(*first, a_item_size, *second, b_item_size);
}

bool is_correct(const Overlap& answer, const model::Layout& layout) {
  if (!layout.has_self_overlap()) return answer.answer == Answer::no;
  const auto first = get_witness_address(layout, answer.first);
  return answer.answer == Answer::yes && answer.first != answer.second && first &&
         first == get_witness_address(layout, answer.second);
}

bool is_correct(const FoundIndex& answer, const model::Layout& layout, std::int64_t address) {
  if (!layout.contains_address(address)) return answer.answer == Answer::no;
  return answer.answer == Answer::yes && get_witness_address(layout, answer.index) == address;
}

}  // namespace stridewise::properties
