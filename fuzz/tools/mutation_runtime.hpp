#pragma once

// The run-time switches of a mutation build. STRIDEWISE_MUTANT is the id of the active mutant. If
// STRIDEWISE_MUTANT_HITS names a file, a line "id hit_count" is written for each switch executed.

#include <cstdio>
#include <cstdlib>

namespace mutation {

inline unsigned long hit_counts[1 << 14];

inline void write_hit_counts() {
  std::FILE* file = std::fopen(std::getenv("STRIDEWISE_MUTANT_HITS"), "w");
  for (const unsigned long& count : hit_counts) {
    if (count > 0) std::fprintf(file, "%td %lu\n", &count - hit_counts, count);
  }
  std::fclose(file);
}

inline const int active_id = [] {
  if (std::getenv("STRIDEWISE_MUTANT_HITS") != nullptr) std::atexit(write_hit_counts);
  const char* number = std::getenv("STRIDEWISE_MUTANT");
  return number != nullptr ? std::atoi(number) : 0;
}();

}  // namespace mutation

#define MUTANT_ACTIVE(number)            \
  (!__builtin_is_constant_evaluated() && \
   (++::mutation::hit_counts[number], ::mutation::active_id == (number)))
