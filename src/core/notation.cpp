#include "stridewise/notation.hpp"

#include <format>

#include "core/join.hpp"
#include "stridewise/kv_format.hpp"

namespace stridewise {

std::string_view to_string(KvFormat format) {
  switch (format) {
    case KvFormat::nhd: return "NHD";
    case KvFormat::hnd: return "HND";
    case KvFormat::both: return "both";
    case KvFormat::unknown: break;
  }
  return "unknown";
}

namespace {

std::string item_to_string(std::int64_t index) { return std::to_string(index); }
std::string item_to_string(NewAxis /*item*/) { return "None"; }
std::string item_to_string(Ellipsis /*item*/) { return "..."; }
std::string item_to_string(const Range& range) {
  const auto format_bound = [](const auto& value) { return value ? std::to_string(*value) : ""; };
  return std::format("{}:{}{}{}", format_bound(range.start), format_bound(range.stop),
                     range.step ? ":" : "", format_bound(range.step));
}

}  // namespace

std::string to_string(const Dims& dims) {
  std::string text = "(";
  for (const std::int64_t value : dims) {
    if (text.size() > 1) text += ',';
    text += std::to_string(value);
  }
  text += ')';
  return text;
}

std::string to_string(const IndexItems& items) {
  std::vector<std::string> parts;
  for (const IndexItem& item : items) {
    parts.push_back(std::visit([](const auto& value) { return item_to_string(value); }, item));
  }
  return std::format("[{}]", join(parts, ", "));
}

namespace notation {

std::string layout(const Dims& extents, const Dims& strides, std::int64_t offset) {
  return std::format("{}:{}{:+}", to_string(extents), to_string(strides), offset);
}

std::string call(std::string_view name, const std::vector<std::string>& arguments) {
  if (arguments.size() == 1 && arguments[0].starts_with('(')) {
    return std::format(".{}{}", name, arguments[0]);
  }
  return std::format(".{}({})", name, join(arguments, ","));
}

std::string argument(const std::optional<std::int64_t>& value) {
  return value ? std::to_string(*value) : "None";
}

}  // namespace notation
}  // namespace stridewise
