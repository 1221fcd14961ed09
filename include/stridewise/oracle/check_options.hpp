#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "stridewise/oracle/interrupt.hpp"
#include "stridewise/oracle/known.hpp"

namespace stridewise::oracle {

inline constexpr std::int64_t default_cases = 50'000;
inline constexpr double default_seconds = 30;
inline constexpr std::uint64_t default_seed = 1;

/// Every `count`th case of a run, from number `index` on.
struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;
};

struct Progress {
  std::int64_t case_count;
  std::size_t finding_count;
  double seconds;
};

struct CheckOptions {
  /// The run ends at whichever limit it has and reaches first. With neither, it has both defaults.
  /// Known failures and shrinking may take as long again.
  std::optional<std::int64_t> cases = std::nullopt;
  std::optional<double> seconds = std::nullopt;
  std::uint64_t seed = default_seed;
  double timeout = 10;  ///< Seconds for one case.
  std::size_t max_findings = 100;
  Shard shard = {};
  bool wide = false;  ///< Adds spans past 2^31 and 2^32, on bases of up to 4 GiB.
  /// If not empty, cases have only these operations, and only these queries.
  std::vector<std::string> ops = {};
  std::vector<std::string> asks = {};
  std::vector<KnownFailure> known = {};
  bool record_known = false;  ///< Fills `Report::recorded`.
  /// Cases to run instead of generated ones: JSON lines, known failures or a JSON report.
  std::istream* replay = nullptr;
  std::string replay_name = "replay";  ///< For errors.
  const Interrupt* interrupt = nullptr;
  std::function<void(const Progress&)> progress = {};
};

}  // namespace stridewise::oracle
