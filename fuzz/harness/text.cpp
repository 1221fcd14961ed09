#include "fuzz/harness/text.hpp"

#include <algorithm>

#include "properties/harness/generators.hpp"

namespace stridewise::fuzz {
namespace {

std::string generate_bytes(ChoiceSource& choices, std::uint64_t max_value) {
  std::string bytes(choices.next_index(24), '\0');
  for (char& byte : bytes) byte = static_cast<char>(choices.next_uint(max_value));
  return bytes;
}

std::string generate_number(ChoiceSource& choices) {
  if (choices.next_bool(2)) return std::to_string(choices.next_in_range(-3, 9));
  if (choices.next_bool(2)) return std::to_string(oracle::generate_edge_value(choices));
  return choices.pick({"9223372036854775808", "-9223372036854775809", "1e400", "2.0", "0.5", "1e18",
                       "-0", "null", "None", "true", "[]", "{}", "\"1\"", "()"});
}

void mutate_text(ChoiceSource& choices, std::string& text) {
  const std::size_t at = choices.next_index(text.size() + 1);
  switch (choices.next_index(8)) {
    case 0: text.erase(at, choices.next_bool(4) ? text.size() : 1 + choices.next_index(16)); break;
    case 1: {
      const std::string piece = text.substr(at, 1 + choices.next_index(32));
      for (auto copies = choices.pick({1, 1, 2, 70}); copies > 0; --copies) text.insert(at, piece);
      break;
    }
    case 2:
    case 3: {
      const std::size_t length = choices.next_index(8);
      text.replace(at, length, generate_bytes(choices, 255));
      break;
    }
    default: {
      const std::size_t first = text.find_first_of("-0123456789", at);
      if (first == std::string::npos) break;
      text.replace(first, text.find_first_not_of("-0123456789", first) - first,
                   generate_number(choices));
    }
  }
}

}  // namespace

oracle::Chain generate_chain(ChoiceSource& choices, const Dims& base) {
  const reference::Layout layout = reference::Layout::row_major(base).value();
  oracle::Chain chain(choices.next_index(3));
  for (oracle::Step& step : chain) {
    step = oracle::generate_step(choices, choices.next_index(oracle::step_kind_count), layout,
                                 oracle::Scale::any);
  }
  return chain;
}

oracle::Case generate_case(ChoiceSource& choices) {
  oracle::Case test_case{
      .id = choices.next_bool(8) ? oracle::generate_edge_value(choices) : 1,
      .itemsize = choices.pick({4, 1, 2, 8, 3}),
      .shape = oracle::generate_extents(choices, properties::generate_scale(choices)),
      .query = choices.pick(oracle::all_queries),
      .want_snippet = choices.next_bool(8)};
  test_case.ops = generate_chain(choices, test_case.shape);
  if (oracle::has_source(test_case.query))
    test_case.source = generate_chain(choices, test_case.shape);
  if (oracle::is<oracle::queries::Describe>(test_case.query) && choices.next_bool(2)) {
    test_case.index = properties::generate_any_index(choices, test_case.shape);
  }
  return test_case;
}

std::string generate_ascii(ChoiceSource& choices) { return generate_bytes(choices, 127); }

bool maybe_mutate_text(ChoiceSource& choices, std::string& text) {
  const int edit_count = choices.next_bool(3) ? choices.pick({1, 1, 2, 3}) : 0;
  for (int i = 0; i < edit_count; ++i) mutate_text(choices, text);
  log_value("text", text);
  return edit_count > 0;
}

std::string add_bom_and_crlf(std::string_view text) {
  return "\xEF\xBB\xBF " + std::string(text) + " \r\n";
}

void require_printable_message(std::string_view message) {
  const auto is_control = [](unsigned char c) {
    return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
  };
  require(!message.empty() && std::ranges::none_of(message, is_control),
          "an error has a message without control characters");
}

}  // namespace stridewise::fuzz
