#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "stridewise/oracle/input_error.hpp"

namespace stridewise::cli {

using oracle::InputError;

/// Writes a line to standard error, and ignores a write error.
void print_error(std::string_view line);

/// The whole of a file, or of standard input for "-".
std::string read_input(const std::string& file);

/// Throws InputError if `file` is not writable, so that a long run fails early.
void check_writable(const std::filesystem::path& file);

/// False for a stream or a device, which `replace_file` appends to.
bool is_replaceable(const std::filesystem::path& file);

/// Replaces the contents of `file` atomically.
void replace_file(const std::filesystem::path& file, std::string_view text);

}  // namespace stridewise::cli
