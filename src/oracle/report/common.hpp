#pragma once

#include <string>
#include <vector>

#include "stridewise/oracle/report.hpp"

namespace stridewise::oracle {

/// The shell command that runs the case of `finding` again.
std::string make_replay_command(const Finding& finding,
                                const std::vector<std::string>& replay_argv);

/// Such as "210 of 210 core cases and 37% of the deterministic cases ran".
std::string describe_coverage(const Coverage& coverage);

}  // namespace stridewise::oracle
