// What all formats of a report share.

#include "oracle/report/common.hpp"

#include <cmath>
#include <format>
#include <ranges>

#include "core/join.hpp"

namespace stridewise::oracle {

namespace {

std::string quote_for_shell(const std::string& argument) {
  constexpr std::string_view safe_characters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@";
  if (!argument.empty() && argument.find_first_not_of(safe_characters) == std::string::npos)
    return argument;
  std::string quoted = "'";
  for (const char c : argument) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace

int get_exit_status(const Report& report) {
  if (!report.findings.empty()) return 1;
  if (!report.errors.empty()) return 2;
  return report.is_interrupted ? interrupted_status : 0;
}

std::string make_replay_command(const Finding& finding,
                                const std::vector<std::string>& replay_argv) {
  return std::format("echo {} | {}", quote_for_shell(finding.test_case.json),
                     join(replay_argv | std::views::transform(quote_for_shell), " "));
}

std::string describe_coverage(const Coverage& coverage) {
  return std::format("{} of {} core cases and {}% of the deterministic cases ran",
                     coverage.core_run_count, coverage.core_count,
                     std::floor(100 * coverage.deterministic_fraction));
}

}  // namespace stridewise::oracle
