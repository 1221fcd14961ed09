#pragma once

// Text that comes from users and subjects.

#include <cstddef>
#include <cstdint>
#include <generator>
#include <iosfwd>
#include <string>
#include <string_view>

namespace stridewise::oracle {

/// Valid UTF-8 of at most `max_length` characters, with no control character but newline and tab.
std::string sanitize_text(std::string_view text, std::size_t max_length = 2000);

/// A name as an error message shows it.
std::string quote(std::string_view text);

/// Without a byte order mark, and without white space at either end.
std::string_view trim(std::string_view text);

/// Trimmed, and in lower case.
std::string normalize_name(std::string_view name);

struct Line {
  std::int64_t number;
  std::string_view text;
  bool is_truncated;
};

/// The lines of `input`, which end in LF, CRLF or CR. Each keeps its first `max_bytes`.
std::generator<Line> read_lines(std::istream& input, std::size_t max_bytes);

/// Writes a line to standard error. Unlike `std::println`, it ignores a write error.
void print_error(std::string_view line);

}  // namespace stridewise::oracle
