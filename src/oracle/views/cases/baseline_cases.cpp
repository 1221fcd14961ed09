#include "oracle/views/cases/baseline_cases.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "generate/step_fields.hpp"
#include "oracle/views/cases/adapt.hpp"
#include "oracle/views/cases/case_generator.hpp"
#include "oracle/views/failures/candidates.hpp"
#include "stridewise/oracle/check_options.hpp"

namespace stridewise::oracle {

namespace {

/// The part of a case that ends at the signature's site, so that no later step hides the outcome.
std::optional<EvaluatedCase> truncate_at_site(EvaluatedCase evaluated, const Signature& signature,
                                              const Capabilities& capabilities) {
  if (!matches_signature(evaluated, signature)) return std::nullopt;
  if (!find_step_kind(signature.site) && signature.site != "base") return evaluated;
  Case& test_case = evaluated.test_case;
  const auto length = find_matching_state(test_case.ops, evaluated.view, signature);
  if (!length) return std::nullopt;
  Case prefix = make_case(test_case.itemsize, test_case.shape, queries::Read());
  prefix.ops = std::move(test_case.ops);
  prefix.ops.resize(*length);
  return adapt_to_capabilities(std::move(prefix), capabilities);
}

/// Whether a failure of this case could have a signature that `signature` subsumes.
bool can_be_subsumed(const EvaluatedCase& evaluated, const Signature& signature) {
  const FeatureSet features = evaluated.view.last().features | evaluated.features;
  if (features.has(Feature::huge) != signature.conditions.has(Feature::huge)) return false;
  if (signature.outcome == Outcome::accepted) return !evaluated.is_valid();
  if (signature.outcome == Outcome::refused) return evaluated.is_valid();
  return signature.outcome != Outcome::wrong || evaluated.is_valid() ||
         features.has(Feature::needs_copy);
}

/// The features, and the rank and contiguity of the last step's input.
auto get_group_key(const EvaluatedCase& evaluated) {
  constexpr std::size_t max_distinct_rank = 4;
  const auto& states = evaluated.view.states();
  const reference::Layout& input = states[std::max<std::size_t>(states.size(), 2) - 2].layout;
  return std::tuple(states.back().features | evaluated.features,
                    std::min(input.rank(), max_distinct_rank), input.is_c_contiguous(),
                    input.extents() == states.back().layout.extents());
}

/// Tells the cases of a group apart: the rank of the result, and for each role in the last step a
/// bit for each of negative, 0, 1 and larger arguments.
std::uint64_t get_variant_key(const EvaluatedCase& evaluated) {
  std::uint64_t key = std::uint64_t{evaluated.view.layout().rank()} << 56U;
  if (evaluated.test_case.ops.empty()) return key;
  for_each_integer(evaluated.test_case.ops.back(), [&](Role role, std::int64_t value) {
    key |= std::uint64_t{1} << (4 * std::to_underlying(role) +
                                std::clamp<std::int64_t>(value, -1, 2) + 1);
  });
  return key;
}

/// A bounded sample of cases, with few that are alike.
class CaseGroups {
 public:
  void add(EvaluatedCase evaluated) {
    constexpr int max_variant_count = 3;
    const auto [entry, is_new] = indices_.try_emplace(get_group_key(evaluated), groups_.size());
    Group& group = is_new ? groups_.emplace_back() : groups_[entry->second];
    auto& notations = group.notations_by_variant[get_variant_key(evaluated)];
    if (group.cases.size() == max_group_size || std::ssize(notations) == max_variant_count) return;
    std::string notation = to_string(evaluated.test_case);
    if (std::ranges::contains(notations, notation)) return;
    notations.push_back(std::move(notation));
    group.cases.push_back(std::move(evaluated.test_case));
  }

  /// The first case of each group, then the second of each, and so on.
  std::vector<Case> interleave() const {
    std::vector<Case> cases;
    for (std::size_t round = 0; round < max_group_size; ++round) {
      for (const Group& group : groups_) {
        if (round < group.cases.size()) cases.push_back(group.cases[round]);
      }
    }
    return cases;
  }

 private:
  static constexpr std::size_t max_group_size = 64;
  struct Group {
    std::vector<Case> cases;
    std::map<std::uint64_t, std::vector<std::string>> notations_by_variant;
  };
  std::vector<Group> groups_;
  std::map<decltype(get_group_key({})), std::size_t> indices_;
};

}  // namespace

std::vector<Case> list_baseline_cases(const Signature& signature,
                                      const Capabilities& capabilities) {
  constexpr std::size_t varied_case_count = 32;
  if (signature.site == "subject") return {};
  CaseGroups groups;
  const auto add_case = [&](EvaluatedCase whole) {
    auto evaluated = truncate_at_site(std::move(whole), signature, capabilities);
    if (evaluated && can_be_subsumed(*evaluated, signature)) groups.add(std::move(*evaluated));
  };
  const auto add_generated = [&](const Capabilities& selected) {
    for (CaseGenerator generator(selected, default_seed); generator.position() < default_cases;)
      add_case(generator.next());
  };
  add_generated(capabilities);
  // Rare conditions need many cases of the one operation, and variations of those that match.
  const auto kind = find_step_kind(signature.site);
  if (kind && capabilities.ops[*kind].is_supported)
    add_generated(capabilities.select({signature.site}, {}));
  for (Case& test_case : groups.interleave() | std::views::take(varied_case_count)) {
    for (Case& candidate :
         list_candidates(validate_case(std::move(test_case), capabilities).value(), capabilities)) {
      if (auto evaluated = validate_case(std::move(candidate), capabilities))
        add_case(std::move(*evaluated));
    }
  }
  return groups.interleave();
}

}  // namespace stridewise::oracle
