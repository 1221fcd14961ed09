#include "oracle/views/cases/case_generator.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "oracle/views/cases/boundary.hpp"
#include "oracle/views/cases/random_case.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {
namespace {

/// Reads choices as the digits of one number, and counts the combinations.
class MixedRadixChoices final : public ChoiceSource {
 public:
  explicit MixedRadixChoices(std::uint64_t number) : number_(number) {}

  std::uint64_t next_uint(std::uint64_t highest) override {
    combination_count_ *= highest + 1;
    return std::exchange(number_, number_ / (highest + 1)) % (highest + 1);
  }
  std::uint64_t get_combination_count() const { return combination_count_; }

 private:
  std::uint64_t number_;
  std::uint64_t combination_count_ = 1;
};

/// A prime above every sweep's size, so its multiples visit the whole grid in a scattered order.
constexpr std::uint64_t scatter_multiplier = 2654435761;
constexpr int max_case_attempts = 10'000;

/// What the cases so far have exercised.
class FeatureCoverage {
 public:
  enum class Novelty { none, pair, core };

  /// A step counts only at the end of a chain, where a failure of it cannot be masked.
  Novelty add(const EvaluatedCase& evaluated) {
    const Case& test_case = evaluated.test_case;
    const bool is_valid = evaluated.is_valid();
    Novelty novelty = Novelty::none;
    const auto mark = [&](std::optional<FeatureSet>& seen, FeatureSet features) {
      if (!seen || !all_features_.includes(features)) novelty = Novelty::core;
      if (seen && !seen->includes(features)) novelty = std::max(novelty, Novelty::pair);
      seen = seen.value_or(FeatureSet()) | features;
      all_features_ |= features;
    };
    if (!test_case.ops.empty())
      mark((is_valid ? valid_ops_ : invalid_ops_)[test_case.ops.back().index()],
           evaluated.view.last().features);
    if (is_valid) mark(queries_[test_case.query.index()], evaluated.features);
    return novelty;
  }

 private:
  std::array<std::optional<FeatureSet>, step_kind_count> valid_ops_;
  std::array<std::optional<FeatureSet>, step_kind_count> invalid_ops_;
  std::array<std::optional<FeatureSet>, all_queries.size()> queries_;
  FeatureSet all_features_;
};

}  // namespace

CaseGenerator::CaseGenerator(const Capabilities& capabilities, std::uint64_t seed)
    : capabilities_(capabilities), seed_(seed), first_cases_(make_boundary_cases(capabilities)) {
  add_covering_cases();
  for (const auto sweeps : {get_argument_sweeps(), get_copy_sweeps()}) {
    for (const Sweep sweep : sweeps) {
      MixedRadixChoices grid(0);
      SeededChoiceSource random_choices(0);
      sweep(grid, random_choices, capabilities);
      sweeps_.push_back({sweep, grid.get_combination_count()});
      sweep_point_count_ += grid.get_combination_count();
    }
  }
}

void CaseGenerator::add_covering_cases() {
  constexpr std::uint64_t candidate_count = 1500;
  FeatureCoverage coverage;
  for (const EvaluatedCase& evaluated : first_cases_) coverage.add(evaluated);
  std::vector<EvaluatedCase> pair_cases;
  for (std::uint64_t number = 0; number < candidate_count; ++number) {
    SeededChoiceSource choices(candidate_count, number);
    auto evaluated = generate_random_case(choices, capabilities_);
    const auto novelty = evaluated ? coverage.add(*evaluated) : FeatureCoverage::Novelty::none;
    if (!evaluated || novelty == FeatureCoverage::Novelty::none) continue;
    (novelty == FeatureCoverage::Novelty::core ? first_cases_ : pair_cases)
        .push_back(std::move(*evaluated));
  }
  core_count_ = std::ssize(first_cases_);
  first_cases_.append_range(pair_cases);
}

double CaseGenerator::get_deterministic_fraction() const {
  return static_cast<double>(std::min<std::uint64_t>(position_, first_cases_.size()) +
                             visited_point_count_) /
         static_cast<double>(first_cases_.size() + sweep_point_count_);
}

std::optional<EvaluatedCase> CaseGenerator::next_deterministic() {
  if (position_ < std::ssize(first_cases_)) return std::move(first_cases_[position_]);
  while (position_ % 4 != 0 && !sweeps_.empty()) {
    sweep_index_ %= sweeps_.size();
    SweepState& state = sweeps_[sweep_index_];
    MixedRadixChoices grid(state.visited_count * scatter_multiplier % state.size);
    SeededChoiceSource random_choices(state.size, state.visited_count);
    auto evaluated = state.sweep(grid, random_choices, capabilities_);
    ++visited_point_count_;
    if (++state.visited_count == state.size) {
      sweeps_.erase(sweeps_.begin() + static_cast<std::ptrdiff_t>(sweep_index_));
    } else if (evaluated) {
      ++sweep_index_;
    }
    if (evaluated) return evaluated;
  }
  return std::nullopt;
}

EvaluatedCase CaseGenerator::next() {
  std::optional<EvaluatedCase> evaluated = next_deterministic();
  SeededChoiceSource choices(seed_, ++position_);
  for (int attempt = 0; !evaluated; ++attempt) {
    if (attempt == max_case_attempts) throw InputError("the dialect excludes nearly every case");
    evaluated = generate_random_case(choices, capabilities_);
  }
  evaluated->test_case.id = position_;
  return std::move(*evaluated);
}

void CaseGenerator::skip() {
  next_deterministic();
  ++position_;
}

}  // namespace stridewise::oracle
