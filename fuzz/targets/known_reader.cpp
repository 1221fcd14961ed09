// The reader of known failures, and of the signatures in them.

#include "fuzz/harness/text.hpp"
#include "oracle/views/failures/signature.hpp"
#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::fuzz {
namespace {

using namespace oracle;

KnownFailure generate_entry(ChoiceSource& choices) {
  Signature signature{std::string(get_step_name(choices.next_index(step_kind_count))),
                      choices.pick({Outcome::wrong, Outcome::refused, Outcome::crash})};
  if (choices.next_bool(2)) signature.conditions = {Feature::negative_steps};
  if (choices.next_bool(4)) signature.itemsize = choices.next_in_range(1, 16);
  KnownFailure entry{.signature = to_string(signature), .note = generate_ascii(choices)};
  if (choices.next_bool(3)) entry.case_json = to_json(generate_case(choices));
  return entry;
}

std::string format_json_lines(const std::vector<KnownFailure>& entries) {
  std::string text;
  for (KnownFailure entry : entries) {
    // The reader does not keep the order of a case's keys.
    if (!entry.case_json.empty()) entry.case_json = to_json(parse_case(entry.case_json));
    text += to_json(entry) + "\n";
  }
  return text;
}

bool check_known_reader(ChoiceSource& choices) {
  std::vector<KnownFailure> entries(choices.pick({1, 2, 1, 0}));
  for (KnownFailure& entry : entries) entry = generate_entry(choices);
  const auto read =
      check_reader(choices, format_json_lines(entries), parse_known, format_json_lines);
  if (!read) return false;
  for (const KnownFailure& entry : *read) {
    const Signature signature = parse_signature(entry.signature);
    require(parse_signature(to_string(signature)) == signature,
            "a signature can be written and read back");
  }
  return true;
}

const Target target("known_reader", check_known_reader);

}  // namespace
}  // namespace stridewise::fuzz
