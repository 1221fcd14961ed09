#pragma once

// The view check. The functions other than `check` throw InputError.

#include <filesystem>
#include <fstream>
#include <memory>
#include <string_view>
#include <vector>

#include "stridewise/export.hpp"
#include "stridewise/oracle/adapter_command.hpp"
#include "stridewise/oracle/check_options.hpp"
#include "stridewise/oracle/input_error.hpp"
#include "stridewise/oracle/report.hpp"
#include "stridewise/oracle/subject.hpp"

namespace stridewise::oracle {

/// Tests a subject against the reference.
STRIDEWISE_API Report check(Subject& subject, const CheckOptions& options = {});

/// Starts an adapter program. The subject starts a process again after each crash.
STRIDEWISE_API std::unique_ptr<Subject> start_adapter(AdapterCommand command);

/// Stridewise's own optimized layouts, overlap solver and copy kernels.
STRIDEWISE_API std::unique_ptr<InProcessSubject> make_optimized_subject();

/// One entry on each line, or a JSON report. An error names the line.
STRIDEWISE_API std::vector<KnownFailure> parse_known(std::string_view text);
STRIDEWISE_API std::vector<KnownFailure> read_known(const std::filesystem::path& path);

STRIDEWISE_API std::ifstream open_input_file(const std::filesystem::path& path);
STRIDEWISE_API std::string read_file(const std::filesystem::path& path);

}  // namespace stridewise::oracle
