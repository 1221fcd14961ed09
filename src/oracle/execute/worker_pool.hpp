#pragma once

// Processes that print a greeting and then reply to each request line with a line, all on one
// event loop. What the lines mean is the caller's concern.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "oracle/execute/clock.hpp"
#include "stridewise/oracle/adapter_command.hpp"

namespace stridewise::oracle {

/// What a line of output is, for the pending request.
enum class LineKind { log, reply, protocol_error };

/// Why a request got no reply.
enum class WorkerFailure { crashed, timed_out, line_too_long };

struct ReplyHandlers {
  std::function<LineKind(std::size_t request_index, std::string_view line)> on_line;
  std::function<void(std::size_t request_index, WorkerFailure, std::string message)> on_failure;
};

/// Its functions throw InputError if the first worker cannot start, or the workers keep violating
/// the protocol, and Interrupted on an interrupt.
class WorkerPool {
 public:
  /// Starts the first worker, and waits until `is_greeting` accepts a line of it.
  static std::unique_ptr<WorkerPool> start(AdapterCommand command,
                                           std::function<bool(std::string_view)> is_greeting);
  virtual ~WorkerPool() = default;

  virtual std::size_t get_size() const = 0;

  /// Divides `requests` among the workers that are ready; a single one goes to the first worker.
  /// A worker that fails is killed, and its later requests get no call of a handler.
  virtual void run(std::span<const std::string> requests, Seconds timeout,
                   const ReplyHandlers& handlers) = 0;

  virtual void restart_first_worker() = 0;

  /// Closes the workers' input, and describes the first unsuccessful exit within `timeout`.
  virtual std::optional<std::string> shut_down(Seconds timeout) = 0;
};

}  // namespace stridewise::oracle
