#include "properties/overlap/checks.hpp"

#include <algorithm>
#include <vector>

#include "overlap/equation.hpp"
#include "properties/harness/agreement.hpp"
#include "stridewise/oracle/generate.hpp"
#include "stridewise/reference/overlap.hpp"

namespace stridewise::properties::overlap {
namespace {

using oracle::Scale;

reference::Layout to_reference(const Layout& layout) {
  return reference::Layout::strided(layout.extents(), layout.strides(), layout.offset()).value();
}

std::int64_t get_witness_address(const Layout& layout, const Dims& index) {
  const auto address = to_reference(layout).address(index);
  require(address && std::ranges::all_of(index, [](std::int64_t i) { return i >= 0; }),
          "a witness is an index of its layout");
  return *address;
}

void log_pair_as_case(const LayoutPair& pair) {
  if (pair.a_item_size != pair.b_item_size) return;
  log_two_views(oracle::queries::Overlap(), pair.a, pair.b, pair.a_item_size);
}

Answer verify_witness(const Overlap& found, const LayoutPair& pair) {
  require(found.answer != Answer::yes ||
              model::share_a_byte(get_witness_address(pair.a, found.first), pair.a_item_size,
                                  get_witness_address(pair.b, found.second), pair.b_item_size),
          "the two witnesses share a byte");
  return found.answer;
}

Answer verify_witness(const Overlap& found, const Layout& layout) {
  require(found.answer != Answer::yes ||
              (found.first != found.second && get_witness_address(layout, found.first) ==
                                                  get_witness_address(layout, found.second)),
          "the two witnesses differ and reach one address");
  return found.answer;
}

Answer verify_witness(const FoundIndex& found, const Layout& layout, std::int64_t address) {
  require(found.answer != Answer::yes || get_witness_address(layout, found.index) == address,
          "the witness reaches the address");
  return found.answer;
}

bool are_compatible(Answer a, Answer b) {
  return a == b || a == Answer::undecided || b == Answer::undecided;
}

Layout generate_listable(ChoiceSource& choices) {
  const Dims extents = oracle::generate_extents(choices, Scale::small);
  const auto generated =
      oracle::generate_layout(choices, extents, choices.pick({Scale::small, Scale::any}));
  return Layout::strided(extents, generated.strides(), generated.offset()).value();
}

std::int64_t generate_item_size(ChoiceSource& choices) {
  return choices.next_bool(16) ? oracle::generate_edge_value(choices)
                               : choices.pick({1, 1, 1, 1, 2, 3, 4, 8, 0});
}

/// One more axis, whose stride is the distance between two elements.
Layout add_overlapping_axis(ChoiceSource& choices, const Layout& layout) {
  const std::int64_t first = layout.address(generate_index(choices, layout)).value();
  const std::int64_t second = layout.address(generate_index(choices, layout)).value();
  Dims extents = layout.extents();
  Dims strides = layout.strides();
  const std::size_t axis = choices.next_index(layout.rank() + 1);
  extents.insert_at(axis, 2);
  strides.insert_at(axis, first - second);
  return Layout::of(extents, order::Strides{strides}).value();
}

Layout scale_layout(const Layout& layout, std::int64_t factor) {
  Dims strides = layout.strides();
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    strides[axis] = layout.extents()[axis] > 1 ? strides[axis] * factor : 0;
  }
  return Layout::strided(layout.extents(), strides, layout.offset() * factor).value();
}

/// The same bytes, each one an item.
Layout view_as_bytes(const Layout& layout, std::int64_t item_size) {
  return (layout | unsqueeze(-1) | reinterpret(item_size, 1)).value();
}

Layout rearrange_axes(ChoiceSource& choices, const Layout& layout) {
  const auto axis = [&] { return choices.next_in_range(0, std::ssize(layout.extents()) - 1); };
  const std::int64_t flipped = axis();
  return (layout | flip(flipped) | move_axis(axis(), 0)).value();
}

LayoutPair generate_equivalent_pair(ChoiceSource& choices, const LayoutPair& pair) {
  const auto& [a, m, b, n] = pair;
  const std::int64_t max_factor =
      int64_max / std::max(a.required_size() * m, b.required_size() * n);
  const std::int64_t factor = choices.next_in_range(2, choices.pick({std::int64_t{3}, max_factor}));
  const std::int64_t distance = choices.next_in_range(1, int64_max / 2 / m / n);
  switch (choices.next_index(5)) {
    case 0: return {b, n, a, m};
    case 1: return {a, m * factor, b, n * factor};
    case 2:
      return {scale_layout(view_as_bytes(a, m), factor), 1,
              scale_layout(view_as_bytes(b, n), factor), 1};
    case 3: return {shift_layout(a, distance * n), m, shift_layout(b, distance * m), n};
    default: return {rearrange_axes(choices, a), m, rearrange_axes(choices, b), n};
  }
}

}  // namespace

Answer query_overlap(const LayoutPair& pair, WorkBudget budget) {
  log_pair_as_case(pair);
  return verify_witness(
      find_overlap(pair.a, pair.a_item_size, pair.b, pair.b_item_size, budget).value(), pair);
}

Answer query_overlap(const Layout& layout, WorkBudget budget) {
  return verify_witness(find_self_overlap(layout, budget), layout);
}

Answer query_overlap(const Layout& layout, std::int64_t address, WorkBudget budget) {
  return verify_witness(find_index(layout, address, budget), layout, address);
}

bool check_against_reference(ChoiceSource& choices) {
  const LayoutPair pair = choices.next_bool(2)
                              ? generate_close_pair(choices, {5, choices.pick({5, 8})})
                              : LayoutPair{generate_listable(choices), generate_item_size(choices),
                                           generate_listable(choices), generate_item_size(choices)};
  log_value("pair", pair);
  const auto& [a, m, b, n] = pair;
  const bool is_near = !a.is_empty() && !choices.next_bool(8);
  std::int64_t address =
      is_near ? *a.address(generate_index(choices, a)) : oracle::generate_edge_value(choices);
  if (is_near) address += choices.next_in_range(-1, 1);
  log_value("address", address);
  require(query_overlap(a) == verify_witness(find_self_overlap(to_reference(a)), a),
          "both agree on self-overlap");
  require(
      query_overlap(a, address) == verify_witness(find_index(to_reference(a), address), a, address),
      "both agree on whether an address is reached");

  log_pair_as_case(pair);
  const Result<Overlap> expected = find_overlap(to_reference(a), m, to_reference(b), n);
  const Result<Overlap> actual = find_overlap(a, m, b, n);
  if (!expected || !actual) {
    require(!expected && !actual && expected.error().code == actual.error().code,
            "both return the same error code");
    return false;
  }
  require(verify_witness(*actual, pair) == verify_witness(*expected, pair),
          "both agree on overlap");
  return true;
}

void check_known_overlaps(ChoiceSource& choices, InstanceSize size, WorkBudget budget) {
  const auto found = [&](Answer answer) {
    return budget.steps < WorkBudget{}.steps ? answer != Answer::no : answer == Answer::yes;
  };
  const LayoutPair pair = generate_overlapping_pair(choices, size);
  log_value("pair", pair);
  require(found(query_overlap(pair, budget)), "a constructed overlap is found");

  const Layout layout = generate_hard_layout(choices, size, int64_max);
  const std::int64_t address = layout.address(generate_index(choices, layout)).value();
  log_value("layout", layout);
  log_value("address", address);
  require(found(query_overlap(layout, address, budget)), "the index of an element is found");

  const Layout self_overlapping =
      add_overlapping_axis(choices, generate_hard_layout(choices, size, int64_max / 2));
  log_value("self-overlapping layout", self_overlapping);
  require(found(query_overlap(self_overlapping, budget)), "a constructed self-overlap is found");
}

void check_answer_invariance(ChoiceSource& choices, InstanceSize size, WorkBudget budget) {
  const LayoutPair pair = generate_close_pair(choices, size);
  log_value("pair", pair);
  const Answer answer = query_overlap(pair, budget);
  const LayoutPair other = generate_equivalent_pair(choices, pair);
  log_value("equivalent pair", other);
  require(are_compatible(answer, query_overlap(other, budget)),
          "an equivalent query has the same answer");

  const WorkBudget small_budget{
      choices.next_in_range(-1, std::int64_t{1} << choices.next_index(12))};
  log_value("steps", small_budget.steps);
  require(are_compatible(answer, query_overlap(pair, small_budget)),
          "a small budget gives no other answer");

  const Layout layout = generate_hard_layout(choices, size, int64_max / 3);
  log_value("layout", layout);
  const Answer self_overlap = query_overlap(layout, budget);
  require(are_compatible(self_overlap,
                         query_overlap(scale_layout(rearrange_axes(choices, layout), 3), budget)) &&
              are_compatible(self_overlap, query_overlap(layout, small_budget)),
          "self-overlap keeps its answer");
}

void check_methods_agree(ChoiceSource& choices, InstanceSize size, WorkBudget budget) {
  // Doubled coefficients reach past 2^63, as those of two layouts together do.
  const Layout layout = generate_hard_layout(choices, size, int64_max);
  const std::uint64_t factor = choices.pick({1U, 2U});
  std::vector<solver::Term> terms;
  for (std::size_t axis = 0; axis < layout.rank(); ++axis) {
    const solver::Term term{magnitude(layout.strides()[axis]) * factor,
                            magnitude(layout.extents()[axis] - 1)};
    if (term.max_value() > 0) terms.push_back(term);
  }
  if (terms.empty()) return;
  std::ranges::sort(terms, std::greater(), &solver::Term::coefficient);
  const std::uint64_t reachable_target =
      magnitude(*layout.address(generate_index(choices, layout))) * factor;
  const std::uint64_t target =
      reachable_target - std::min<std::uint64_t>(reachable_target, choices.next_index(3));
  log_value("layout", layout);
  log_value("factor", factor);
  log_value("target", target);

  const auto solve_by = [&](auto method) {
    solver::StepBudget step_budget(budget);
    const Answer answer = method(terms, target, step_budget);
    UInt128 sum = 0;
    for (const solver::Term& term : terms) {
      sum += UInt128{term.coefficient} * term.value;
      require(answer != Answer::yes || term.value <= term.bound, "a solution keeps its bounds");
    }
    require(answer != Answer::yes || sum == target, "a solution adds up to the target");
    require(answer != Answer::no || target != reachable_target,
            "a solvable equation is not reported unsolvable");
    return answer;
  };
  require(are_compatible(solve_by(solver::solve_by_splitting), solve_by(solver::solve_by_lattice)),
          "the two methods agree");
}

}  // namespace stridewise::properties::overlap
