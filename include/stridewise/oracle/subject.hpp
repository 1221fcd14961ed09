#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stridewise/export.hpp"
#include "stridewise/oracle/case.hpp"
#include "stridewise/oracle/dialect.hpp"
#include "stridewise/oracle/reply.hpp"

namespace stridewise::oracle {

/// A library under test. Its functions throw InputError if it can no longer be used.
class STRIDEWISE_API Subject {
 public:
  using Seconds = std::chrono::duration<double>;

  virtual ~Subject() = default;
  virtual const Dialect& dialect() const = 0;

  /// The number of processes that run the cases; 0 if they run in this one.
  virtual std::size_t get_process_count() const = 0;

  /// The reply to each case, waiting at most `timeout` for each. After a crash or a timeout, the
  /// later cases of the same process have none.
  virtual std::vector<std::optional<Reply>> run_batch(std::span<const Case* const> cases,
                                                      Seconds timeout) = 0;

  /// Makes the reply to the next single case independent of all earlier cases, if possible.
  virtual void restart() {}

  /// Ends the processes, and describes an unsuccessful exit.
  virtual std::optional<std::string> shut_down(Seconds /*timeout*/) { return std::nullopt; }
};

/// A library linked into this program; kit.hpp makes one from a small struct.
class STRIDEWISE_API InProcessSubject : public Subject {
 public:
  virtual Reply run_case(const Case& test_case) = 0;

  std::size_t get_process_count() const final { return 0; }
  std::vector<std::optional<Reply>> run_batch(std::span<const Case* const> cases,
                                              Seconds timeout) final;
};

/// Serves the adapter protocol on the standard streams, and returns an exit status. What the
/// library prints goes to standard error.
STRIDEWISE_API int serve(InProcessSubject& subject);

/// Prints the case that this thread is running, if any, as the cause of a crash.
STRIDEWISE_API void print_current_case();

/// While one exists, a fatal signal first calls `print_current_case`.
class STRIDEWISE_API ScopedCrashHandler {
 public:
  ScopedCrashHandler();
  ScopedCrashHandler(const ScopedCrashHandler&) = delete;
  ScopedCrashHandler& operator=(const ScopedCrashHandler&) = delete;
  ~ScopedCrashHandler();
};

}  // namespace stridewise::oracle
