#include "properties/harness/law.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "properties/model/layout.hpp"

namespace stridewise::properties {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// The value that RapidCheck generates and shrinks: the choices that a law makes. A new sequence
/// generates them from its seed on demand. A shrunk one has no seed, and returns 0 past its end.
struct ChoiceSequence {
  std::optional<std::uint64_t> seed;
  std::shared_ptr<Numbers> numbers = std::make_shared<Numbers>();
};

class SequenceChoiceSource final : public ChoiceSource {
 public:
  explicit SequenceChoiceSource(const ChoiceSequence& sequence) : numbers_(*sequence.numbers) {
    if (sequence.seed) generator_.emplace(*sequence.seed);
  }

  std::uint64_t next_uint(std::uint64_t highest) override {
    if (generator_ && next_ == numbers_.size()) numbers_.push_back(generator_->next_uint(highest));
    return next_ < numbers_.size() ? std::min(numbers_[next_++], highest) : 0;
  }

 private:
  Numbers& numbers_;
  std::optional<oracle::SeededChoiceSource> generator_;
  std::size_t next_ = 0;
};

/// A choice often determines the meaning of the next, so some candidates must change both at once.
std::vector<Numbers> list_pair_candidates(Numbers numbers) {
  numbers.push_back(0);
  std::vector<Numbers> all;
  for (std::size_t i = 0; i + 1 < numbers.size(); ++i) {
    if (numbers[i] == 0 || numbers[i + 1] != 0) continue;
    Numbers& candidate = all.emplace_back(numbers);
    candidate[i] = 0;
    candidate[i + 1] = 1;
  }
  return all;
}

rc::Seq<ChoiceSequence> shrink_sequence(const ChoiceSequence& sequence) {
  const auto lowered = [](std::uint64_t number) {
    return rc::shrink::towards<std::uint64_t>(number, 0);
  };
  return rc::seq::map(
      rc::seq::concat(rc::shrink::removeChunks(*sequence.numbers),
                      rc::shrink::eachElement(*sequence.numbers, lowered),
                      rc::seq::fromContainer(list_pair_candidates(*sequence.numbers))),
      [](Numbers&& numbers) {
        return ChoiceSequence{{}, std::make_shared<Numbers>(std::move(numbers))};
      });
}

rc::Shrinkable<ChoiceSequence> generate_sequence(rc::Random random, int /*size*/) {
  return rc::shrinkable::shrinkRecur(ChoiceSequence{random.next()}, &shrink_sequence);
}

struct Outcome {
  bool applies = true;
  std::optional<std::string> failed_claim = std::nullopt;
};

Outcome run_law(const Law& law, const ChoiceSequence& sequence) {
  try {
    SequenceChoiceSource choices(sequence);
    law(choices);
    return {};
  } catch (const PreconditionNotMet&) {
    return {.applies = false};
  } catch (const model::TooLarge&) {
    return {.applies = false};
  } catch (const std::exception& failure) {
    return {.failed_claim = failure.what()};
  }
}

}  // namespace

std::optional<std::string> find_counterexample(const Law& law, int runs) {
  rc::detail::TestParams params;
  params.maxSuccess = runs;
  if (std::getenv("RC_PARAMS") != nullptr) params = rc::detail::configuration().testParams;

  std::optional<ChoiceSequence> counterexample;
  int applied = 0;
  const auto property = [&] {
    const ChoiceSequence sequence = *rc::Gen<ChoiceSequence>(generate_sequence);
    const Outcome outcome = run_law(law, sequence);
    applied += outcome.applies ? 1 : 0;
    if (!outcome.failed_claim) return true;
    counterexample = sequence;
    return false;
  };
  rc::detail::TestListenerAdapter silent;
  rc::detail::checkProperty(rc::detail::toProperty(property), {}, params, silent, {});
  if (!counterexample) {
    if (applied >= params.maxSuccess / 4) return std::nullopt;
    return "The law applies to only " + std::to_string(applied) + " of its inputs";
  }

  const FailureLog failure_log;
  const auto claim = run_law(law, *counterexample).failed_claim;
  return "It does not hold that " + claim.value_or("the law gives one answer for one input") +
         "\n" + failure_log.text;
}

void for_all(const Law& law, int runs) {
  if (const auto counterexample = find_counterexample(law, runs)) ADD_FAILURE() << *counterexample;
}

}  // namespace stridewise::properties
