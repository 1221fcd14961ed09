#pragma once

#include <string>
#include <vector>

#include "stridewise/export.hpp"

namespace stridewise::oracle {

/// A case that a known failure's signature matches, and its outcome when the entry was recorded.
struct BaselineCase {
  std::string notation;
  std::string failure;  ///< Empty if the case passed.
};

/// A bug that a check reports, but that does not fail the run.
struct KnownFailure {
  std::string signature = {};
  std::string case_json = {};  ///< If not empty, it is run first, to tell whether the bug is fixed.
  std::string note = {};
  std::vector<BaselineCase> baseline = {};
};

/// One line of a file of known failures.
STRIDEWISE_API std::string to_json(const KnownFailure& entry);

}  // namespace stridewise::oracle
