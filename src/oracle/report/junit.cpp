#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <format>
#include <map>
#include <sstream>

#include "oracle/report/common.hpp"
#include "oracle/text/text.hpp"

namespace stridewise::oracle {

std::string to_junit(const Report& report) {
  using boost::property_tree::ptree;
  ptree document;
  ptree& suite = document.put_child("testsuites.testsuite", {});
  const std::string library = sanitize_text(report.library, 100);
  std::map<std::string, int> counts = {
      {"tests", 0}, {"failures", 0}, {"errors", 0}, {"skipped", 0}};

  // `outcome` is the element that marks a test as other than passed, and `counter` counts those.
  const auto add = [&](const std::string& name, const std::string& outcome,
                       const std::string& counter, const std::string& message,
                       const std::string& text) {
    ptree& test_case = suite.add_child("testcase", {});
    test_case.put("<xmlattr>.classname", "stridewise." + library);
    test_case.put("<xmlattr>.name", sanitize_text(name));
    ++counts["tests"];
    if (!counter.empty()) ++counts[counter];
    ptree& detail = test_case.put(outcome, sanitize_text(text, 100'000));
    if (!message.empty()) detail.put("<xmlattr>.message", sanitize_text(message, 200));
  };
  for (const Finding& finding : report.findings) {
    add(finding.signature, "failure", "failures", finding.kind,
        to_text(finding, report.replay_argv));
  }
  for (const Finding& finding : report.known) {
    add(finding.signature, "skipped", "skipped", "known failure",
        to_text(finding, report.replay_argv));
  }
  for (const KnownFailure& entry : report.fixed) {
    add(entry.signature, "system-out", "", "", "This known failure no longer fails.");
  }
  for (std::size_t i = 0; i < report.errors.size(); ++i) {
    add(std::format("error {}", i + 1), "error", "errors", report.errors[i], report.errors[i]);
  }
  if (report.is_interrupted) add("interrupted", "error", "errors", "the run was interrupted", "");
  if (report.coverage) add("coverage", "system-out", "", "", describe_coverage(*report.coverage));
  for (const CountTable& table : report.tables) {
    for (const CaseCounts& row : table.rows) {
      const bool is_untested = row.run_count == row.unsupported_count;
      add(row.name, is_untested ? "skipped" : "system-out", is_untested ? "skipped" : "", "",
          std::format("{} cases, {} rejected, {} unsupported", row.run_count, row.rejected_count,
                      row.unsupported_count));
    }
  }
  suite.put("<xmlattr>.name", "stridewise check " + library);
  suite.put("<xmlattr>.time", std::format("{:.3f}", report.seconds));
  for (const auto& [name, count] : counts) suite.put("<xmlattr>." + name, std::to_string(count));

  std::ostringstream out;
  boost::property_tree::write_xml(
      out, document, boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
  return std::move(out).str();
}

}  // namespace stridewise::oracle
