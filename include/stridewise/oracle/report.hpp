#pragma once

// The result of a check. It holds cases and replies as text, so it serves any kind of check.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stridewise/export.hpp"
#include "stridewise/oracle/known.hpp"

namespace stridewise::oracle {

/// A case or a reply, as text and as JSON.
struct Rendering {
  std::string text = {};
  std::string json = {};
};

/// One bug, shown by its smallest case.
struct Finding {
  std::string signature = {};  ///< Such as "slice:wrong:negative_steps".
  std::string kind = {};       ///< Such as "wrong_shape".
  Rendering test_case = {};
  Rendering expected = {};
  Rendering actual = {};
  std::string snippet = {};     ///< Reproduces it in the library's own language.
  std::int64_t count = 0;       ///< How many cases of the run failed this way.
  std::string note = {};        ///< From the known failure.
  std::string regression = {};  ///< If a known failure got worse: the case's earlier outcome.
};

/// Valid cases beyond int32 that one operation rejected.
struct Limit {
  std::string site = {};
  Rendering test_case = {};
  std::string message = {};
  std::int64_t count = 0;
};

/// The outcomes of the cases with one operation or query.
struct CaseCounts {
  std::string name = {};
  std::int64_t run_count = 0;
  std::int64_t rejected_count = 0;
  std::int64_t unsupported_count = 0;
};

struct CountTable {
  std::string json_key;
  std::string title;
  std::vector<CaseCounts> rows = {};
};

/// The progress of a run through the cases that do not depend on the seed.
struct Coverage {
  std::int64_t core_run_count = 0;
  std::int64_t core_count = 0;
  double deterministic_fraction = 0;
};

struct Report {
  std::string library = {};
  std::string version = {};
  /// The command that replays a case from standard input; empty for a subject in this process.
  std::vector<std::string> replay_argv = {};
  std::uint64_t seed = 0;
  std::int64_t case_count = 0;
  std::int64_t skipped_count = 0;  ///< Not run, because they match a case that crashed or hung.
  double seconds = 0;
  bool is_interrupted = false;
  std::optional<Coverage> coverage = std::nullopt;  ///< None for a replay.
  std::vector<Finding> findings = {};               ///< New ones, and regressions.
  std::vector<Finding> known = {};
  std::vector<KnownFailure> fixed = {};      ///< Known failures that no longer fail.
  std::vector<KnownFailure> unchecked = {};  ///< Known failures that this run could not check.
  /// With `CheckOptions::record_known`: an entry for each bug that still fails.
  std::vector<KnownFailure> recorded = {};
  std::vector<Limit> limits = {};
  std::vector<CountTable> tables = {};
  std::vector<std::string> errors = {};  ///< Problems of the adapter or the input, not the library.
};

inline constexpr int interrupted_status = 130;

/// The first that applies: 1 for a new finding, 2 for an error, `interrupted_status`, 0.
STRIDEWISE_API int get_exit_status(const Report& report);

/// `text`, a file of known failures, without the report's fixed entries and with its recorded
/// ones. Every other line and field is kept.
STRIDEWISE_API std::string update_known_text(std::string_view text, const Report& report);

STRIDEWISE_API std::string to_text(const Finding& finding,
                                   const std::vector<std::string>& replay_argv = {});
STRIDEWISE_API std::string to_text(const Report& report);
STRIDEWISE_API std::string to_json(const Report& report);
STRIDEWISE_API std::string to_junit(const Report& report);

}  // namespace stridewise::oracle
