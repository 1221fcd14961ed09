#include "properties/harness/check.hpp"

#include <cstdio>
#include <utility>

#include "stridewise/oracle/protocol.hpp"

namespace stridewise::properties {
namespace {

thread_local FailureLog* current = nullptr;

}  // namespace

FailureLog::FailureLog(bool echo) : echo_(echo) { current = this; }

FailureLog::~FailureLog() { current = nullptr; }

FailureLog* FailureLog::get_current() { return current; }

void FailureLog::append(std::string_view name, std::string_view value) {
  const std::string line = "  " + std::string(name) + ": " + std::string(value) + "\n";
  if (echo_) std::fwrite(line.data(), 1, line.size(), stderr);
  text += line;
}

void FailureLog::append(oracle::Case test_case) {
  append("case", to_string(test_case));
  if (echo_) std::fprintf(stderr, "%s\n", to_json(test_case).c_str());
  last_case = std::move(test_case);
}

}  // namespace stridewise::properties
