#include "copy/strategies/plane_strategy.hpp"

namespace stridewise::copy_internal {

LoopList PlaneStrategy::get_outer_loops(const LoopNest& nest) const {
  LoopList outer_loops;
  for (std::size_t i = 1; i < nest.loops.size(); ++i) {
    if (i != outer_index) outer_loops.push_back(nest.loops[i]);
  }
  return outer_loops;
}

void PlaneStrategy::run_loops(PlaneStrategy strategy, const LoopNest& nest, Byte* destination,
                              const Byte* source) {
  const Loop& inner = nest.loops[0];
  const Loop& outer = nest.loops[strategy.outer_index];
  for_each_iteration(strategy.get_outer_loops(nest), destination, source,
                     [&](Byte* to, const Byte* from) {
                       strategy.kernel(to, from, inner, outer, nest.item_bytes);
                     });
}

std::string PlaneStrategy::describe(const LoopNest& nest) const {
  LoopList plane;
  plane.push_back(nest.loops[0]);
  if (outer_index < nest.loops.size()) plane.push_back(nest.loops[outer_index]);
  return format_outer_loops(get_outer_loops(nest)) + kernel_name + " " + to_string(plane);
}

}  // namespace stridewise::copy_internal
