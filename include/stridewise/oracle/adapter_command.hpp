#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stridewise/oracle/interrupt.hpp"

namespace stridewise::oracle {

/// How to start an adapter's processes.
struct AdapterCommand {
  std::vector<std::string> argv = {};
  std::string python_path = {};  ///< A directory to append to the program's PYTHONPATH.
  std::chrono::duration<double> startup_timeout{60};
  /// By default, one process for each CPU, as far as the available memory allows.
  std::optional<std::size_t> job_count = std::nullopt;
  /// For that default: the memory that one case may need.
  std::int64_t case_bytes = std::int64_t{256} << 20;
  const Interrupt* interrupt = nullptr;
  std::function<void(std::string_view)> log = {};  ///< Receives the first non-protocol lines.
};

}  // namespace stridewise::oracle
