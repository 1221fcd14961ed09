#pragma once

#include <algorithm>
#include <chrono>

namespace stridewise::oracle {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// `duration` may be infinite.
inline Clock::time_point make_deadline(Seconds duration) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(
                            std::min<Seconds>(duration, std::chrono::years(1)));
}

}  // namespace stridewise::oracle
