#pragma once

#include <utility>  // Boost 1.74's Asio needs it first.
//
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "stridewise/oracle/adapter_command.hpp"

namespace stridewise::oracle {

/// A program that reads and writes lines, in its own process group. Its I/O makes progress while
/// the event loop runs. The group ends with `kill`, with the program, or with this process.
class Subprocess : public std::enable_shared_from_this<Subprocess> {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{64} << 20U;

  /// Use `start`. Pending handlers share the object, so the owner must call `kill`.
  explicit Subprocess(boost::asio::io_context& context) : context_(context) {}
  static std::shared_ptr<Subprocess> start(boost::asio::io_context& context,
                                           const AdapterCommand& command);

  void send(std::string_view text);
  void close_input() { input_.close(); }

  /// The next line of standard output, valid until the event loop runs again.
  std::optional<std::string_view> read_line();
  /// These three are meaningful after `read_line` has returned no line.
  bool is_line_too_long() const { return received_.size() > max_line_bytes; }
  bool has_closed_output() const { return has_closed_output_; }
  bool has_exited() const { return wait_status_.has_value(); }

  /// Runs the event loop until the program has exited, or for `timeout`.
  void wait_for_exit(std::chrono::duration<double> timeout);
  bool has_failed() const { return wait_status_.value_or(0) != 0; }
  /// Such as "was killed by signal 6 (Aborted)".
  std::string describe_exit() const;
  /// The last lines of standard error, as a suffix for a message.
  std::string describe_errors() const;
  std::int64_t get_resident_bytes() const;

  void kill();

 private:
  using Descriptor = boost::asio::posix::stream_descriptor;

  void watch_for_exit();
  void read_errors();
  void write_queued();
  void kill_and_reap();

  boost::asio::io_context& context_;
  Descriptor input_{context_};
  Descriptor output_{context_};
  Descriptor errors_{context_};
  /// With a reader always there, a write after the program's exit raises no SIGPIPE.
  Descriptor input_reader_{context_};
  /// When this closes, even by SIGKILL, a watchdog in the group kills the group.
  Descriptor watchdog_{context_};
  Descriptor pidfd_{context_};
  pid_t pid_ = 0;
  std::optional<int> wait_status_;
  std::string queued_;
  std::string writing_;
  std::string received_;
  std::string error_text_;
  std::size_t line_start_ = 0;
  std::size_t scanned_size_ = 0;
  std::array<char, 1U << 16U> output_block_{};
  std::array<char, 1U << 16U> error_block_{};
  bool is_reading_ = false;
  bool has_closed_output_ = false;
  bool has_closed_errors_ = false;
};

}  // namespace stridewise::oracle
