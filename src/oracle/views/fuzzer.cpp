#include "stridewise/oracle/fuzz.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <ranges>
#include <sstream>
#include <utility>

#include "oracle/text/text.hpp"
#include "oracle/triage/triage.hpp"
#include "oracle/views/cases/random_case.hpp"
#include "oracle/views/view_check.hpp"
#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::oracle {
namespace {

[[noreturn]] void exit_on_error(const InputError& error) {
  print_error(std::format("stridewise: {}", error.what()));
  std::_Exit(2);  // libFuzzer would report an ordinary exit as a crash.
}

/// An operation that copies reads through the view before it. If that is known to be wrong, the
/// library may crash anywhere, and each site would look like a new bug.
bool may_read_known_wrong_view(const EvaluatedCase& evaluated,
                               const std::vector<Signature>& known) {
  const auto copies = [](const ChainTrace& trace) {
    return std::ranges::any_of(trace.states(), &ViewState::copied);
  };
  return (copies(evaluated.view) || copies(evaluated.source)) &&
         std::ranges::any_of(known, [&](const Signature& signature) {
           return signature.outcome != Outcome::refused && find_step_kind(signature.site) &&
                  matches_signature(evaluated, signature);
         });
}

}  // namespace

struct Fuzzer::State {
  std::unique_ptr<InProcessSubject> subject;
  std::vector<Signature> known;
  CheckOptions options = {};
  Seconds timeout{options.timeout};
  ViewCheck check{*subject, options};
  Triage<ViewCheck> triage{check, {timeout, Seconds(5), Clock::time_point::max(), known}};
};

Fuzzer::Fuzzer(std::unique_ptr<InProcessSubject> subject, const std::vector<KnownFailure>& known) {
  try {
    const auto parse = [](const KnownFailure& entry) { return parse_signature(entry.signature); };
    state_ = std::make_unique<State>(
        std::move(subject), known | std::views::transform(parse) | std::ranges::to<std::vector>());
  } catch (const InputError& error) {
    exit_on_error(error);
  }
  for (const Signature& signature : state_->known) {
    if (is_fatal(signature.outcome)) state_->check.exclude(signature);
  }
}

std::unique_ptr<Fuzzer> start_fuzzer(std::unique_ptr<InProcessSubject> subject,
                                     std::string_view known) {
  std::vector<KnownFailure> failures;
  try {
    failures = parse_known(known);
    const char* paths = std::getenv("STRIDEWISE_KNOWN");
    std::istringstream lines(paths != nullptr ? paths : "");
    for (std::string path; std::getline(lines, path);) {
      if (!path.empty()) failures.append_range(read_known(path));
    }
  } catch (const InputError& error) {
    exit_on_error(error);
  }
  static const ScopedCrashHandler crash_handler;
  return std::make_unique<Fuzzer>(std::move(subject), failures);
}

Fuzzer::~Fuzzer() = default;

std::optional<Finding> Fuzzer::try_input(std::span<const std::uint8_t> input) {
  ViewCheck& check = state_->check;
  ByteChoiceSource choices(input);
  auto evaluated = generate_random_case(choices, check.capabilities());
  if (!evaluated || check.is_excluded(*evaluated)) return std::nullopt;
  // A hang cannot name its case afterwards.
  static const bool shows_cases = std::getenv("STRIDEWISE_SHOW") != nullptr;
  if (shows_cases)
    print_error(to_string(evaluated->test_case) + '\n' + to_json(evaluated->test_case));
  if (may_read_known_wrong_view(*evaluated, state_->known)) return std::nullopt;
  auto result = check.run_case(std::move(*evaluated), state_->timeout);
  if (!result || !is_failure(result->get_outcome())) return std::nullopt;
  const LocalizedFailure failure = check.localize(std::move(*result), state_->timeout);
  if (failure.is_limit()) return std::nullopt;
  const auto& entry = state_->triage.add(failure);
  if (std::ranges::any_of(state_->known,
                          [&](const Signature& known) { return subsumes(known, entry.signature); }))
    return std::nullopt;
  return entry.finding;
}

void Fuzzer::run(std::span<const std::uint8_t> input) {
  const auto finding = try_input(input);
  if (!finding) return;
  print_error('\n' + to_text(*finding) +
              to_json(KnownFailure{finding->signature, finding->test_case.json}));
  std::abort();
}

}  // namespace stridewise::oracle
