#include "stridewise/oracle/check.hpp"

#include <cerrno>
#include <cstring>
#include <format>
#include <fstream>
#include <iterator>
#include <spanstream>

#include "oracle/triage/run.hpp"
#include "oracle/views/view_check.hpp"
#include "stridewise/oracle/expression.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {

namespace {

std::vector<KnownFailure> parse_named_known(std::string_view text, const std::string& name) {
  std::ispanstream input(text);
  return read_known_entries(input, name, [](const KnownFailure& entry) {
    parse_signature(entry.signature);
    if (!entry.case_json.empty()) parse_case(entry.case_json);
    for (const BaselineCase& baseline_case : entry.baseline)
      parse_case_notation(baseline_case.notation);
  });
}

}  // namespace

Report check(Subject& subject, const CheckOptions& options) {
  Report report{.library = subject.dialect().library,
                .version = subject.dialect().version,
                .seed = options.seed};
  try {
    const Shard& shard = options.shard;
    if (shard.index < 0 || shard.index >= shard.count)
      throw InputError(
          std::format("shard.index ({}) must be at least 0 and less than shard.count ({})",
                      shard.index, shard.count));
    const bool has_time = options.seconds.value_or(1) > 0 && options.timeout > 0;  // False for NaN.
    if (!has_time)
      throw InputError(std::format("seconds ({}) and timeout ({}) must be greater than 0",
                                   options.seconds.value_or(default_seconds), options.timeout));
    ViewCheck view_check(subject, options);
    Run(view_check, options, view_check.get_slowdown(), report).execute();
  } catch (const InputError& error) {
    report.errors.emplace_back(error.what());
  }
  return report;
}

std::vector<KnownFailure> parse_known(std::string_view text) { return parse_named_known(text, ""); }

std::vector<KnownFailure> read_known(const std::filesystem::path& path) {
  return parse_named_known(read_file(path), path);
}

std::ifstream open_input_file(const std::filesystem::path& path) {
  std::ifstream input(path, std::ios::binary);
  input.peek();  // A directory fails only when it is read.
  if (!input.good() && !input.eof())
    throw InputError(std::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  return input;
}

std::string read_file(const std::filesystem::path& path) {
  std::ifstream input = open_input_file(path);
  return {std::istreambuf_iterator<char>(input), {}};
}

}  // namespace stridewise::oracle
