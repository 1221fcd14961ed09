#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "oracle/views/cases/sweeps.hpp"

namespace stridewise::oracle {

/// The cases of a run: the core cases, one case for each other pair of an operation and a feature,
/// the sweeps with a random case after every three, and then only random cases. The seed affects
/// only the random ones.
class CaseGenerator {
 public:
  CaseGenerator(const Capabilities& capabilities, std::uint64_t seed);

  /// The number of cases generated or skipped. The next one's id is one more.
  std::int64_t position() const { return position_; }

  /// The first cases: the boundary cases, and one for each operation, query and feature they lack.
  std::int64_t get_core_count() const { return core_count_; }
  /// The fraction of the deterministic cases that have been generated.
  double get_deterministic_fraction() const;

  /// Throws InputError if the dialect excludes nearly every case.
  EvaluatedCase next();
  void skip();

 private:
  struct SweepState {
    Sweep sweep;
    std::uint64_t size;
    std::uint64_t visited_count = 0;
  };

  void add_covering_cases();
  std::optional<EvaluatedCase> next_deterministic();

  const Capabilities& capabilities_;
  std::uint64_t seed_;
  std::int64_t position_ = 0;
  std::vector<EvaluatedCase> first_cases_;
  std::int64_t core_count_ = 0;
  std::uint64_t sweep_point_count_ = 0;
  std::uint64_t visited_point_count_ = 0;
  std::vector<SweepState> sweeps_;
  std::size_t sweep_index_ = 0;
};

}  // namespace stridewise::oracle
