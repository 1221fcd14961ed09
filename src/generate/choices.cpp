#include "stridewise/oracle/choices.hpp"

#include <limits>

namespace stridewise::oracle {

SeededChoiceSource::SeededChoiceSource(std::uint64_t seed, std::uint64_t stream) : state_(seed) {
  state_ = next() ^ stream;
  state_ = next();
}

// SplitMix64. The standard engines take far longer to seed than a case takes to generate, and the
// standard distributions differ between platforms.
std::uint64_t SeededChoiceSource::next() {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

std::uint64_t SeededChoiceSource::next_uint(std::uint64_t max_value) {
  const __uint128_t count = __uint128_t{max_value} + 1;
  return static_cast<std::uint64_t>(count * next() >> 64U);
}

std::uint64_t ByteChoiceSource::next_uint(std::uint64_t max_value) {
  std::uint64_t value = 0;
  for (std::uint64_t range = max_value; range > 0 && !bytes_.empty(); range >>= 8U) {
    value = value << 8U | bytes_.front();
    bytes_ = bytes_.subspan(1);
  }
  return max_value == std::numeric_limits<std::uint64_t>::max() ? value : value % (max_value + 1);
}

}  // namespace stridewise::oracle
