#include "oracle/execute/worker_pool.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <vector>

#include "core/machine.hpp"
#include "oracle/execute/subprocess.hpp"
#include "oracle/text/text.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {

namespace {

constexpr int max_logged_lines = 10;
constexpr int max_protocol_errors = 5;
/// Pipes close a moment before the exit status is available.
constexpr Seconds exit_timeout(1);

/// A timeout that counts slices, each of which may run late. A suspension of this process, as by
/// Ctrl-Z, therefore uses up only one of them.
class Timer {
 public:
  explicit Timer(Seconds timeout = {}) : timeout_(timeout) {}

  bool has_expired() {
    if (remaining_slices_ > 0 && Clock::now() >= slice_end_) {
      --remaining_slices_;
      slice_end_ = make_deadline(timeout_ / slice_count);
    }
    return remaining_slices_ == 0;
  }
  Clock::time_point get_slice_end() const { return slice_end_; }
  Seconds get_timeout() const { return timeout_; }

 private:
  static constexpr int slice_count = 10;
  Seconds timeout_;
  int remaining_slices_ = slice_count;
  Clock::time_point slice_end_ = make_deadline(timeout_ / slice_count);
};

struct Worker {
  bool is_starting() const { return process && !has_greeted; }
  bool is_busy() const { return next_index < end_index; }
  void kill() {
    if (process) process->kill();
    *this = {.is_disabled = is_disabled};
  }

  std::shared_ptr<Subprocess> process = nullptr;
  bool has_greeted = false;
  /// It failed to start beside the first worker, as it may if the adapter needs a fixed port.
  bool is_disabled = false;
  Timer timer{};
  /// The requests that await a reply.
  std::size_t next_index = 0;
  std::size_t end_index = 0;
};

class AsioWorkerPool final : public WorkerPool {
 public:
  AsioWorkerPool(AdapterCommand command, std::function<bool(std::string_view)> is_greeting)
      : command_(std::move(command)), is_greeting_(std::move(is_greeting)) {
    if (command_.interrupt == nullptr) return;
    interrupt_.assign(fcntl(command_.interrupt->get_descriptor(), F_DUPFD_CLOEXEC, 0));
    interrupt_.async_wait(interrupt_.wait_read, [](auto /*error*/) {});
  }
  AsioWorkerPool(const AsioWorkerPool&) = delete;
  AsioWorkerPool& operator=(const AsioWorkerPool&) = delete;
  ~AsioWorkerPool() override { std::ranges::for_each(workers_, &Worker::kill); }

  void initialize() {
    start_worker(workers_[0]);
    run_event_loop({});
    const std::int64_t worker_bytes =
        workers_[0].process->get_resident_bytes() + command_.case_bytes;
    workers_.resize(command_.job_count.value_or(
        std::clamp<std::int64_t>(get_available_memory() / worker_bytes, 1, get_cpu_count())));
  }

  std::size_t get_size() const override { return workers_.size(); }

  void run(std::span<const std::string> requests, Seconds timeout,
           const ReplyHandlers& handlers) override {
    for (Worker& worker : workers_ | std::views::take(requests.size())) {
      if (!worker.process && !worker.is_disabled) start_worker(worker);
    }
    run_event_loop(handlers);
    auto ready = workers_ | std::views::filter(&Worker::has_greeted);
    const auto requests_per_worker =
        static_cast<std::size_t>((std::ssize(requests) - 1) / std::ranges::distance(ready) + 1);
    for (std::size_t first = 0; Worker& worker : ready) {
      worker.next_index = first;
      worker.end_index = first = std::min(first + requests_per_worker, requests.size());
      worker.timer = Timer(timeout);
      std::string lines;
      for (std::size_t i = worker.next_index; i < worker.end_index; ++i)
        lines.append(requests[i]).push_back('\n');
      worker.process->send(lines);
    }
    run_event_loop(handlers);
    if (protocol_error_count_ >= max_protocol_errors) {
      throw InputError(
          std::format("the adapter violated the protocol {} times", protocol_error_count_));
    }
  }

  void restart_first_worker() override { workers_[0].kill(); }

  std::optional<std::string> shut_down(Seconds timeout) override {
    std::optional<std::string> failure;
    for (Worker& worker : workers_) {
      if (worker.is_starting() || worker.is_busy()) worker.kill();
      if (worker.process) worker.process->close_input();
    }
    const Clock::time_point deadline = make_deadline(timeout);
    for (Worker& worker : workers_) {
      if (!worker.process) continue;
      worker.process->wait_for_exit(deadline - Clock::now());
      if (worker.process->has_failed() && !failure)
        failure = worker.process->describe_exit() + worker.process->describe_errors();
      worker.kill();
    }
    return failure;
  }

 private:
  void start_worker(Worker& worker) {
    worker.process = Subprocess::start(context_, command_);
    worker.timer = Timer(command_.startup_timeout);
  }

  /// Returns when the first worker has started and no worker is busy.
  void run_event_loop(const ReplyHandlers& handlers) {
    for (;;) {
      if (command_.interrupt != nullptr && command_.interrupt->is_requested()) throw Interrupted();
      Clock::time_point wake_time = Clock::time_point::max();
      for (Worker& worker : workers_) {
        process_output(worker, handlers);
        if (worker.is_starting() || worker.is_busy())
          wake_time = std::min(wake_time, worker.timer.get_slice_end());
      }
      if (!workers_[0].is_starting() && std::ranges::none_of(workers_, &Worker::is_busy)) return;
      // Waiting for one worker's exit may have completed another's read.
      if (!std::exchange(has_waited_for_exit_, false)) context_.run_one_until(wake_time);
    }
  }

  void process_output(Worker& worker, const ReplyHandlers& handlers) {
    while (worker.is_starting() || worker.is_busy()) {
      const std::optional<std::string_view> line = worker.process->read_line();
      if (!line) return check_for_failure(worker, handlers);
      if (worker.is_starting()) {
        worker.has_greeted = is_greeting_(*line);
        if (!worker.has_greeted) log_line(*line);
        continue;
      }
      switch (handlers.on_line(worker.next_index, *line)) {
        case LineKind::log: log_line(*line); break;
        case LineKind::reply:
          ++worker.next_index;
          worker.timer = Timer(worker.timer.get_timeout());
          break;
        case LineKind::protocol_error: ++protocol_error_count_; worker.kill();
      }
    }
  }

  void check_for_failure(Worker& worker, const ReplyHandlers& handlers) {
    Subprocess& process = *worker.process;
    WorkerFailure failure = WorkerFailure::crashed;
    std::string message;
    if (process.is_line_too_long()) {
      failure = WorkerFailure::line_too_long;
      message = std::format("wrote a line of more than {} MiB", Subprocess::max_line_bytes >> 20U);
      ++protocol_error_count_;
    } else if (!process.has_closed_output() && !worker.timer.has_expired()) {
      return;
    } else if (process.has_closed_output() || process.has_exited()) {
      process.wait_for_exit(exit_timeout);
      has_waited_for_exit_ = true;
      message = process.describe_exit();
    } else {
      failure = WorkerFailure::timed_out;
      message = std::format("sent no message for {} s", worker.timer.get_timeout().count());
    }
    message += process.describe_errors();

    const Worker failed = worker;
    worker.kill();
    if (failed.has_greeted) return handlers.on_failure(failed.next_index, failure, message);
    if (&worker == workers_.data()) throw InputError("before its greeting, the adapter " + message);
    worker.is_disabled = true;
    log_line("(a further process is not used, because it " + message + ")");
  }

  void log_line(std::string_view line) {
    if (!command_.log || logged_line_count_ > max_logged_lines || trim(line).empty()) return;
    command_.log(++logged_line_count_ <= max_logged_lines
                     ? sanitize_text(trim(line).substr(0, 800), 200)
                     : "(further lines are not shown)");
  }

  AdapterCommand command_;
  std::function<bool(std::string_view)> is_greeting_;
  boost::asio::io_context context_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work_guard_{
      context_.get_executor()};
  boost::asio::posix::stream_descriptor interrupt_{context_};
  std::vector<Worker> workers_{1};
  int logged_line_count_ = 0;
  int protocol_error_count_ = 0;
  bool has_waited_for_exit_ = false;
};

}  // namespace

std::unique_ptr<WorkerPool> WorkerPool::start(AdapterCommand command,
                                              std::function<bool(std::string_view)> is_greeting) {
  if (command.argv.empty()) throw InputError("AdapterCommand::argv is empty");
  if (command.job_count == 0) throw InputError("job_count is 0, but must be at least 1");
  auto pool = std::make_unique<AsioWorkerPool>(std::move(command), std::move(is_greeting));
  pool->initialize();
  return pool;
}

}  // namespace stridewise::oracle
