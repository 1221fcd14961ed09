// A target with two bugs for a campaign to find: a false claim, and a buffer overflow.

#include <vector>

#include "fuzz/harness/target.hpp"
#include "stridewise/oracle/generate.hpp"

namespace stridewise::fuzz {
namespace {

bool check(ChoiceSource& choices) {
  const Dims shape = oracle::generate_extents(choices, oracle::Scale::small);
  log_case([&] { return oracle::Case{.shape = shape}; });
  require(shape.size() != 3, "no shape has three axes");
  std::vector<char> buffer(4);
  if (shape.size() == 4) *static_cast<volatile char*>(buffer.data() + shape.size()) = 1;
  return true;
}

const Target target("faulty", check);

}  // namespace
}  // namespace stridewise::fuzz
