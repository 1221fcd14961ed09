#pragma once

// For the targets that read text. Each writes a valid message and then may mutate it, since a
// fuzzer that starts from bytes seldom gets past the syntax.

#include <expected>
#include <string>
#include <string_view>

#include "fuzz/harness/target.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::fuzz {

/// Steps of any kind. Each suits `base`, so they need not suit each other.
oracle::Chain generate_chain(ChoiceSource& choices, const Dims& base);

/// A case that parses, but may be invalid.
oracle::Case generate_case(ChoiceSource& choices);

/// Any ASCII characters, quotes and control characters included.
std::string generate_ascii(ChoiceSource& choices);

/// Changes numbers, removes or repeats pieces, or puts in bytes of the input, one time in three.
/// Returns whether it did, and logs the text.
bool maybe_mutate_text(ChoiceSource& choices, std::string& text);

/// Adds a byte order mark, spaces and CRLF.
std::string add_bom_and_crlf(std::string_view text);

/// Requires that `message` is not empty and has no control characters.
void require_printable_message(std::string_view message);

/// The result of `function`, or the message of its InputError.
auto catch_input_error(auto function) -> std::expected<decltype(function()), std::string> {
  try {
    return function();
  } catch (const oracle::InputError& error) {
    return std::unexpected(error.what());
  }
}

/// Tests that `read` and `write` round-trip an unmutated text, and any mutated text that `read`
/// accepts. Returns the parsed value.
auto check_reader(ChoiceSource& choices, std::string text, auto read, auto write) {
  const bool is_mutated = maybe_mutate_text(choices, text);
  auto value = catch_input_error(
      [&] { return read(!is_mutated && choices.next_bool(4) ? add_bom_and_crlf(text) : text); });
  if (!value) {
    log_value("error", value.error());
    require(is_mutated, "a valid text is accepted");
    require_printable_message(value.error());
    return value;
  }
  const std::string written = write(*value);
  log_value("read as", written);
  if (is_mutated) {
    const auto reread = catch_input_error([&] { return read(written); });
    require(reread && write(*reread) == written, "what is accepted can be written and read back");
  } else {
    require(written == text, "a valid text is read as it was written");
  }
  return value;
}

}  // namespace stridewise::fuzz
