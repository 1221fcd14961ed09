#include <algorithm>
#include <format>

#include "oracle/report/common.hpp"
#include "oracle/text/text.hpp"

namespace stridewise::oracle {

namespace {

/// Later lines are indented like the first, so that no text of a subject looks like the report's.
std::string format_row(std::string_view label, std::string_view text) {
  if (text.empty()) return {};
  std::string result = std::format("  {:<10}", label);
  for (const char c : sanitize_text(trim(text), 20'000))
    result += c == '\n' ? "\n            " : std::string(1, c);
  return result + '\n';
}

std::string format_count(std::int64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// Empty if there are no `rows`.
std::string format_section(std::string_view title, const auto& rows, auto format_line) {
  std::string text;
  for (const auto& row : rows) text += format_line(row) + '\n';
  return rows.empty() ? "" : std::format("{}\n{}\n", title, text);
}

std::string format_table(const CountTable& table) {
  const auto format_line = [](auto name, auto run, auto rejected, auto unsupported) {
    return std::format("{:<17}{:>10}{:>10}{:>13}", name, run, rejected, unsupported);
  };
  return format_section(format_line(table.title, "cases", "rejected", "unsupported"), table.rows,
                        [&](const CaseCounts& row) {
                          return format_line("  " + row.name, row.run_count, row.rejected_count,
                                             row.unsupported_count);
                        });
}

std::string format_summary(const Report& report) {
  std::string name = sanitize_text(trim(report.library + ' ' + report.version), 100);
  std::ranges::replace(name, '\n', ' ');
  std::string text = report.coverage ? describe_coverage(*report.coverage) + ".\n" : "";
  text += std::format("{}: {} in {:.1f} s, seed {}", name.empty() ? "subject" : name,
                      format_count(report.case_count, "case"), report.seconds, report.seed);
  if (report.skipped_count > 0)
    text += std::format(", and {} skipped that match a crash or a hang", report.skipped_count);
  text += report.is_interrupted ? " (interrupted). " : ". ";
  text += format_count(std::ssize(report.findings), "new finding");
  if (!report.known.empty()) text += std::format(", {} known", report.known.size());
  if (!report.fixed.empty()) text += std::format(", {} fixed", report.fixed.size());
  if (!report.errors.empty()) text += ", " + format_count(std::ssize(report.errors), "error");
  return text + ".\n";
}

}  // namespace

std::string to_text(const Finding& finding, const std::vector<std::string>& replay_argv) {
  return std::format("{} ({}, {})\n", finding.signature, finding.kind,
                     format_count(finding.count, "case")) +
         format_row("note", finding.note) + format_row("before", finding.regression) +
         format_row("case", finding.test_case.text) +
         format_row("expected", finding.expected.text) + format_row("actual", finding.actual.text) +
         format_row("reproduce", finding.snippet) +
         format_row("replay", replay_argv.empty() ? "" : make_replay_command(finding, replay_argv));
}

std::string to_text(const Report& report) {
  std::string text;
  for (const Finding& finding : report.known)
    text += std::format("Known {}\n", to_text(finding, report.replay_argv));
  for (const Finding& finding : report.findings) {
    text += std::format("{} {}\n", finding.regression.empty() ? "Finding" : "Regression of",
                        to_text(finding, report.replay_argv));
  }
  const auto format_known = [](const KnownFailure& entry) {
    return "  " + sanitize_text(entry.signature);
  };
  text += format_section("Known failures that no longer fail:", report.fixed, format_known);
  text += format_section("Known failures that this run could not check:", report.unchecked,
                         format_known);
  text += format_section(
      "Limits (valid cases past int32 that it rejected):", report.limits, [](const Limit& limit) {
        return std::format("  {:<15}{}, such as {}", limit.site, format_count(limit.count, "case"),
                           limit.test_case.text);
      });
  for (const CountTable& table : report.tables) text += format_table(table);
  for (const std::string& error : report.errors) text += format_row("error", error) + '\n';
  return text + format_summary(report);
}

}  // namespace stridewise::oracle
