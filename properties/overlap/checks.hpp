#pragma once

// The laws of overlap, shared by RapidCheck and the fuzzer. Each "yes" must have a valid witness.

#include "properties/harness/check.hpp"
#include "properties/overlap/hard_instances.hpp"
#include "stridewise/overlap.hpp"

namespace stridewise::properties::overlap {

// The answers of the optimized code, after a check of their witnesses.
Answer query_overlap(const LayoutPair& pair, WorkBudget budget = {});
Answer query_overlap(const Layout& layout, WorkBudget budget = {});
Answer query_overlap(const Layout& layout, std::int64_t address, WorkBudget budget = {});

/// On layouts that can be listed, over all of int64. False if both reject the arguments.
bool check_against_reference(ChoiceSource& choices);

/// Inputs constructed to have a shared byte, a repeated address or a reachable address never get
/// "no", and get "yes" under the default budget.
void check_known_overlaps(ChoiceSource& choices, InstanceSize size, WorkBudget budget = {});

/// Scaling, shifting, swapping the sides and rearranging axes leave the answer as it is, and a
/// smaller budget can only make it "undecided".
void check_answer_invariance(ChoiceSource& choices, InstanceSize size, WorkBudget budget = {});

/// Splitting and the lattice search, each run alone, never contradict each other or a known
/// solution. Through `find_overlap`, splitting decides nearly every problem that is small enough to
/// enumerate.
void check_methods_agree(ChoiceSource& choices, InstanceSize size, WorkBudget budget);

}  // namespace stridewise::properties::overlap
