#include "oracle/text/text.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cstdio>
#include <istream>
#include <utility>

namespace stridewise::oracle {

std::string sanitize_text(std::string_view text, std::size_t max_length) {
  using boost::locale::conv::utf_to_utf;
  std::u32string characters = utf_to_utf<char32_t>(text.data(), text.data() + text.size());
  std::erase(characters, U'\r');
  if (characters.size() > max_length) characters.replace(max_length, std::u32string::npos, U"...");
  const auto is_control = [](char32_t c) {
    return (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7f && c < 0xa0) || c == 0xfffe ||
           c == 0xffff;
  };
  std::ranges::replace_if(characters, is_control, U'?');
  return utf_to_utf<char>(characters);
}

std::string quote(std::string_view text) {
  std::string quoted = '"' + sanitize_text(text, 60) + '"';
  std::ranges::replace(quoted, '\n', ' ');
  return quoted;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string normalize_name(std::string_view name) {
  std::string lower(trim(name));
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::generator<Line> read_lines(std::istream& input, std::size_t max_bytes) {
  std::streambuf& buffer = *input.rdbuf();
  std::string text;
  std::int64_t number = 0;
  std::size_t length = 0;
  // No lookahead after a CR, because the next character may not have been sent yet.
  for (int previous = 0, character = buffer.sbumpc(); character != EOF || length > 0;
       previous = std::exchange(character, character == EOF ? EOF : buffer.sbumpc())) {
    if (character == '\n' && previous == '\r') continue;
    if (character == '\n' || character == '\r' || character == EOF) {
      co_yield {++number, text, std::exchange(length, 0) > max_bytes};
      text.clear();
    } else if (length++ < max_bytes) {
      text.push_back(static_cast<char>(character));
    }
  }
}

void print_error(std::string_view line) {
  std::fprintf(stderr, "%.*s\n", static_cast<int>(line.size()), line.data());
}

}  // namespace stridewise::oracle
