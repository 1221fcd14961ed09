#include <algorithm>
#include <format>

#include "core/join.hpp"
#include "oracle/views/chain_trace.hpp"
#include "stridewise/notation.hpp"
#include "stridewise/oracle/expression.hpp"
#include "stridewise/overlap.hpp"

namespace stridewise::oracle {
namespace {

constexpr std::int64_t max_grid_elements = 256;
constexpr std::int64_t max_grid_columns = 32;

std::string format_flags(const reference::Layout& layout) {
  if (layout.is_empty()) return "empty; needs no storage";
  std::vector<std::string_view> flags;
  if (layout.is_c_contiguous()) flags.emplace_back("C-contiguous");
  if (layout.is_f_contiguous()) flags.emplace_back("F-contiguous");
  if (flags.empty()) flags = {"not contiguous", layout.is_dense() ? "dense" : "not dense"};
  const auto fast = Layout::strided(layout.extents(), layout.strides(), layout.offset());
  if (find_self_overlap(*fast, {1 << 16}).answer == Answer::yes)
    flags.emplace_back("repeats addresses");
  return std::format("{}; {} element{} at addresses {} to {}; needs storage of {}",
                     join(flags, ", "), layout.element_count(),
                     layout.element_count() == 1 ? "" : "s", *layout.lowest_address(),
                     *layout.highest_address(), layout.required_size());
}

/// One block of rows for each index of the axes before the last two.
std::string format_grid(const reference::Layout& layout) {
  const Dims& extents = layout.extents();
  const std::size_t rank = extents.size();
  const std::int64_t columns = rank > 0 ? extents.back() : 1;
  if (layout.is_empty() || layout.element_count() > max_grid_elements || columns > max_grid_columns)
    return {};
  const std::int64_t block = rank > 1 ? columns * extents[rank - 2] : columns;
  const std::size_t width = std::to_string(*layout.highest_address()).size() + 2;
  const std::vector<std::int64_t> addresses = layout.addresses().value();
  std::string text = "\nAddresses:\n";
  for (std::int64_t position = 0; position < std::ssize(addresses); ++position) {
    if (rank > 2 && position % block == 0) {
      Dims index(rank - 2);
      std::int64_t rest = position / block;
      for (std::size_t axis = rank - 2; axis-- > 0; rest /= extents[axis]) {
        index[axis] = rest % extents[axis];
      }
      text += std::format("[{}]\n", join(index, ", "));
    }
    text += std::format("{:>{}}", addresses[position], width);
    if ((position + 1) % columns == 0) text += '\n';
  }
  return text;
}

std::string format_rejection(std::string_view step, const Error& error) {
  return std::format("{}\n    refused, {}\n", step, stridewise::to_string(error));
}

std::string format_state(std::string_view step, const reference::Layout& layout) {
  return std::format("{}\n    {}\n    {}\n", step, to_string(layout), format_flags(layout));
}

}  // namespace

std::string explain(const Expression& expression) {
  const auto& [shape, strides, offset, steps, source] = expression;
  if (source) {
    return explain({shape, strides, offset, steps}) + "\nThe second view:\n" +
           explain({shape, strides, offset, *source});
  }
  const std::string first =
      strides ? notation::layout(shape, *strides, offset) : stridewise::to_string(shape);
  const auto base = strides ? reference::Layout::strided(shape, *strides, offset)
                            : reference::Layout::row_major(shape);
  if (!base) return format_rejection(first, base.error());

  std::string text = format_state(first, *base);
  ChainTrace trace(*base, 1);
  for (const Step& step : steps) {
    trace.push_step(step, Capabilities::full());
    if (trace.error()) {
      text += format_rejection(to_string(step), *trace.error());
      break;
    }
    const char* remark = trace.last().gathered ? "  (copies to new storage)" : "";
    text += format_state(to_string(step) + remark, trace.layout());
  }
  return text + format_grid(trace.layout());
}

}  // namespace stridewise::oracle
