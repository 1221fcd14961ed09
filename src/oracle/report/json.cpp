#include "oracle/report/common.hpp"
#include "oracle/text/json_cursor.hpp"
#include "oracle/triage/known_file.hpp"

namespace stridewise::oracle {

namespace {

using ReportJson = nlohmann::ordered_json;

ReportJson make_list(const auto& values, auto convert) {
  ReportJson list = ReportJson::array();
  for (const auto& value : values) list.push_back(convert(value));
  return list;
}

ReportJson make_finding_json(const Finding& finding, const std::vector<std::string>& replay_argv) {
  ReportJson object = {{"signature", finding.signature},
                       {"kind", finding.kind},
                       {"count", finding.count},
                       {"notation", finding.test_case.text},
                       {"case", ReportJson::parse(finding.test_case.json)},
                       {"expected", ReportJson::parse(finding.expected.json)},
                       {"actual", ReportJson::parse(finding.actual.json)}};
  if (!replay_argv.empty()) object["replay"] = make_replay_command(finding, replay_argv);
  if (!finding.snippet.empty()) object["snippet"] = finding.snippet;
  if (!finding.note.empty()) object["note"] = finding.note;
  if (!finding.regression.empty()) object["regression"] = finding.regression;
  return object;
}

}  // namespace

std::string to_json(const Report& report) {
  const auto convert_finding = [&](const Finding& finding) {
    return make_finding_json(finding, report.replay_argv);
  };
  const auto convert_known = [](const KnownFailure& entry) {
    return to_json_object({entry.signature, entry.case_json, entry.note});
  };
  const auto convert_limit = [](const Limit& limit) {
    return ReportJson{{"site", limit.site},
                      {"count", limit.count},
                      {"message", limit.message},
                      {"case", ReportJson::parse(limit.test_case.json)}};
  };
  ReportJson object = {{"format", 1},
                       {"stridewise", STRIDEWISE_VERSION},
                       {"library", report.library},
                       {"version", report.version},
                       {"seed", report.seed},
                       {"cases", report.case_count},
                       {"skipped", report.skipped_count},
                       {"seconds", report.seconds},
                       {"interrupted", report.is_interrupted},
                       {"findings", make_list(report.findings, convert_finding)},
                       {"known", make_list(report.known, convert_finding)},
                       {"fixed", make_list(report.fixed, convert_known)},
                       {"unchecked", make_list(report.unchecked, convert_known)},
                       {"limits", make_list(report.limits, convert_limit)}};
  if (const auto& coverage = report.coverage) {
    object["coverage"] = {{"core_run", coverage->core_run_count},
                          {"core", coverage->core_count},
                          {"deterministic_fraction", coverage->deterministic_fraction}};
  }
  for (const CountTable& table : report.tables) {
    object[table.json_key] = make_list(table.rows, [](const CaseCounts& counts) {
      return ReportJson{{"name", counts.name},
                        {"run", counts.run_count},
                        {"refused", counts.rejected_count},
                        {"unsupported", counts.unsupported_count}};
    });
  }
  object["errors"] = report.errors;
  return to_json_line(object);
}

}  // namespace stridewise::oracle
