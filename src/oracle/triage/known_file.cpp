#include "oracle/triage/known_file.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <spanstream>

#include "oracle/text/json_cursor.hpp"
#include "stridewise/oracle/report.hpp"

namespace stridewise::oracle {

namespace {

constexpr std::size_t max_document_bytes = std::size_t{64} << 20;

InputError locate_error(std::string_view name, std::int64_t line_number,
                        const std::exception& error) {
  return InputError(
      std::format("{}{}line {}: {}", name, name.empty() ? "" : ": ", line_number, error.what()));
}

bool is_comment(std::string_view line) { return line.empty() || line.starts_with('#'); }

nlohmann::json parse_line(std::string_view line) {
  if (line.starts_with('{')) return parse_json(line);
  if (line.contains(':') && !line.contains('\0')) return {{"signature", sanitize_text(line)}};
  throw InputError("expected a JSON object, a signature such as slice:wrong, or a # comment");
}

KnownFailure parse_entry(const nlohmann::json& json) {
  const JsonCursor object(json);
  KnownFailure entry = {.signature = normalize_name(object["signature"].get_string())};
  if (const auto test_case = object.find("case")) entry.case_json = test_case->get_json().dump();
  if (const auto note = object.find("note")) entry.note = note->get_string();
  if (const auto baseline = object.find("baseline_cases")) {
    entry.baseline = baseline->get_list<std::vector<BaselineCase>>([](const JsonCursor& item) {
      if (item.is_string()) return BaselineCase{item.get_string(), ""};
      return BaselineCase{item["case"].get_string(), item["failure"].get_string()};
    });
  }
  return entry;
}

}  // namespace

std::generator<JsonEntry> read_json_entries(std::istream& input, std::string name) {
  auto lines = read_lines(input, max_document_bytes);
  bool is_first = true;
  for (auto next = lines.begin(); next != lines.end();) {
    const Line line = *next;
    std::string text(trim(line.text));
    nlohmann::json json;
    try {
      if (line.is_truncated) throw InputError("the line is longer than the limit of 64 MiB");
      if (!is_comment(text)) json = parse_line(text);
      ++next;
    } catch (const InputError& error) {
      // The file may be one object that spans several lines.
      while (is_first && text.size() <= max_document_bytes && ++next != lines.end())
        text.append("\n").append((*next).text);
      auto document = is_first ? parse_object(text) : std::nullopt;
      if (!document) throw locate_error(name, line.number, error);
      json = std::move(*document);
    }
    if (json.is_null()) continue;
    is_first = false;
    if (!json.contains("findings")) {
      co_yield {line.number, json};
      continue;
    }
    for (const char* key : {"findings", "known"}) {
      for (const nlohmann::json& finding : json[key]) co_yield {line.number, finding};
    }
  }
}

std::vector<KnownFailure> read_known_entries(
    std::istream& input, const std::string& name,
    const std::function<void(const KnownFailure&)>& validate) {
  std::vector<KnownFailure> entries;
  for (const auto [line_number, object] : read_json_entries(input, name)) {
    try {
      validate(entries.emplace_back(parse_entry(object)));
    } catch (const InputError& error) {
      throw locate_error(name, line_number, error);
    }
  }
  return entries;
}

nlohmann::ordered_json to_json_object(const KnownFailure& entry) {
  using Json = nlohmann::ordered_json;
  Json object = {{"signature", entry.signature}};
  if (!entry.note.empty()) object["note"] = entry.note;
  if (!entry.case_json.empty()) object["case"] = Json::parse(entry.case_json);
  for (const auto& [notation, failure] : entry.baseline) {
    object["baseline_cases"].push_back(
        failure.empty() ? Json(notation) : Json{{"case", notation}, {"failure", failure}});
  }
  return object;
}

std::string to_json(const KnownFailure& entry) { return to_json_line(to_json_object(entry)); }

std::string update_known_text(std::string_view text, const Report& report) {
  // A JSON report becomes one line for each finding.
  std::string expanded;
  if (const auto document = parse_object(text);
      document && (document->contains("findings") || trim(text).contains('\n'))) {
    std::ispanstream input(text);
    for (const JsonEntry entry : read_json_entries(input, ""))
      expanded += entry.object.dump() + '\n';
    text = expanded;
  }

  std::string updated;
  std::vector<std::string> signatures;
  std::ispanstream input(text);
  for (const Line raw_line : read_lines(input, text.size())) {
    std::string line(trim(raw_line.text));
    std::optional<KnownFailure> old_entry;
    try {
      if (!is_comment(line)) old_entry = parse_entry(parse_line(line));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it was added during the run.
    }
    if (old_entry) {
      const auto is_fixed = [&](const KnownFailure& fixed) {
        return fixed.signature == old_entry->signature && fixed.case_json == old_entry->case_json;
      };
      if (std::ranges::any_of(report.fixed, is_fixed)) continue;
      signatures.push_back(old_entry->signature);
      const auto recorded =
          std::ranges::find(report.recorded, old_entry->signature, &KnownFailure::signature);
      if (recorded != report.recorded.end()) {
        auto object = line.starts_with('{') ? nlohmann::ordered_json::parse(line)
                                            : nlohmann::ordered_json::object();
        object.erase("baseline_cases");
        object.update(to_json_object(
            {recorded->signature, recorded->case_json, old_entry->note, recorded->baseline}));
        line = to_json_line(object);
      }
    }
    updated += line + '\n';
  }
  for (const KnownFailure& entry : report.recorded) {
    if (!std::ranges::contains(signatures, entry.signature)) updated += to_json(entry) + '\n';
  }
  return updated;
}

}  // namespace stridewise::oracle
