// Broadcasting of any number of shapes or layouts: the optimized code against the reference.

#include "fuzz/harness/target.hpp"
#include "properties/harness/agreement.hpp"
#include "properties/harness/generators.hpp"

namespace stridewise::fuzz {
namespace {

using namespace properties;

bool check_shapes(ChoiceSource& choices, Scale scale) {
  const std::vector<Dims> all = generate_related_extents(choices, choices.next_index(5), scale);
  std::vector<reference::Shape> exact;
  std::vector<Shape> fast;
  exact.reserve(all.size());
  fast.reserve(all.size());
  for (const Dims& extents : all) {
    log_value("shape", extents);
    exact.push_back(reference::Shape::of(extents).value());
    fast.push_back(Shape::of(extents).value());
  }
  if (all.size() != 2) {
    return require_agreement(broadcast(exact), broadcast(fast), "both give one common shape");
  }
  log_case([&] { return oracle::Case{.shape = all[0], .ops = {broadcast_with(all[1])}}; });
  return require_agreement(broadcast(exact[0], exact[1]), broadcast(fast[0], fast[1]),
                           "both give one common shape");
}

bool check_broadcast(ChoiceSource& choices) {
  const Scale scale = generate_scale(choices);
  if (!choices.next_bool(4)) return check_shapes(choices, scale);
  const std::vector<reference::Layout> layouts = generate_related_layouts(choices, scale);
  return require_agreement(broadcast(layouts), broadcast(convert_all<Layout>(layouts)),
                           "both broadcast layouts alike");
}

const Target target("broadcast", check_broadcast);

}  // namespace
}  // namespace stridewise::fuzz
