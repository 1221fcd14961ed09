#pragma once

// The resources that this process may use.

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

namespace stridewise {

/// The number of CPUs in the calling thread's affinity mask.
inline std::int64_t get_cpu_count() {
  cpu_set_t mask;
  // The call fails only if the system has more CPUs than `mask` holds.
  return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : CPU_SETSIZE;
}

/// The bytes that the system has available, within the limit of the container, if any.
inline std::int64_t get_available_memory() {
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word && word != "MemAvailable:";) {
  }
  std::int64_t kibibytes = 0;
  meminfo >> kibibytes;
  std::int64_t limit = 0;
  std::ifstream("/sys/fs/cgroup/memory.max") >> limit;
  return limit > 0 ? std::min(limit, kibibytes << 10) : kibibytes << 10;
}

}  // namespace stridewise
