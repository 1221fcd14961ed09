#include "cli/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <format>
#include <fstream>
#include <iostream>
#include <sstream>

#include "stridewise/oracle/check.hpp"

namespace stridewise::cli {
namespace {

namespace fs = std::filesystem;

InputError make_write_error(const fs::path& file, std::string_view cause) {
  return InputError(std::format("cannot write {}: {}", file.string(), cause));
}

bool is_standard_stream(const fs::path& file) {
  std::error_code ignored;
  return fs::equivalent(file, "/dev/stdout", ignored) ||
         fs::equivalent(file, "/dev/stderr", ignored);
}

/// A temporary file in the directory of `file`, or `file` itself if it is a stream.
fs::path get_temporary_path(const fs::path& file) {
  if (!is_replaceable(file)) return file;
  return fs::weakly_canonical(fs::absolute(file)) += std::format(".{}.new", getpid());
}

}  // namespace

void print_error(std::string_view line) { std::cerr << line << '\n'; }

std::string read_input(const std::string& file) {
  if (file != "-") return oracle::read_file(file);
  std::ostringstream text;
  text << std::cin.rdbuf();
  return text.str();
}

bool is_replaceable(const fs::path& file) {
  return !is_standard_stream(file) && (!fs::exists(file) || fs::is_regular_file(file));
}

void check_writable(const fs::path& file) {
  if (file.empty()) throw InputError("the output file name is empty");
  if (fs::is_directory(file)) throw make_write_error(file, std::strerror(EISDIR));
  const fs::path temporary = get_temporary_path(file);
  if (access((temporary == file ? file : temporary.parent_path()).c_str(), W_OK) == 0) return;
  throw make_write_error(file, std::strerror(errno));
}

void replace_file(const fs::path& file, std::string_view text) {
  const fs::path temporary = get_temporary_path(file);
  std::ofstream out(temporary, temporary == file ? std::ios::app : std::ios::trunc);
  out << text;
  out.close();
  std::error_code error(out ? 0 : errno, std::generic_category());
  if (temporary != file) {
    if (!error && fs::exists(file))
      fs::permissions(temporary, fs::status(file).permissions(), error);
    if (!error) fs::rename(temporary, fs::weakly_canonical(file), error);
    std::error_code ignored;
    fs::remove(temporary, ignored);
  }
  if (error) throw make_write_error(file, error.message());
}

}  // namespace stridewise::cli
