#include "oracle/execute/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <boost/asio/write.hpp>
#include <csignal>
#include <cstring>
#include <format>
#include <fstream>

#include "oracle/execute/clock.hpp"
#include "oracle/text/text.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {

namespace {

constexpr std::size_t max_stored_error_bytes = 32768;
constexpr std::size_t max_reported_error_bytes = 1500;

/// Starts the watchdog on descriptor 3, and then the program. The shell also reports why a program
/// cannot be run.
constexpr const char* launcher = R"(
( (read -r _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & )
ulimit -c 0
[ -z "$1" ] || export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$1"
shift
exec "$@" 3<&-)";

void check_system_call(int error_number) {
  if (error_number != 0)
    throw InputError(std::format("cannot start the adapter: {}", std::strerror(error_number)));
}

void open_pipe(auto& reader, auto& writer) {
  int ends[2];
  check_system_call(pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno);
  reader.assign(ends[0]);
  writer.assign(ends[1]);
}

/// `descriptors` become 0, 1, 2 and 3. Its own group keeps the terminal's Ctrl-C from the program.
pid_t spawn_group(const AdapterCommand& command, const std::array<int, 4>& descriptors) {
  std::vector<const char*> argv = {"sh", "-c", launcher, "stridewise", command.python_path.c_str()};
  for (const std::string& argument : command.argv) argv.push_back(argument.c_str());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int source : descriptors)
    posix_spawn_file_actions_adddup2(&actions, source, target++);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t pid = 0;
  const int error_number =
      posix_spawn(&pid, "/bin/sh", &actions, &attributes, const_cast<char**>(argv.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  check_system_call(error_number);
  return pid;
}

}  // namespace

std::shared_ptr<Subprocess> Subprocess::start(boost::asio::io_context& context,
                                              const AdapterCommand& command) {
  auto self = std::make_shared<Subprocess>(context);
  Descriptor output_writer(context);
  Descriptor error_writer(context);
  Descriptor watchdog_reader(context);
  open_pipe(self->input_reader_, self->input_);
  open_pipe(self->output_, output_writer);
  open_pipe(self->errors_, error_writer);
  open_pipe(watchdog_reader, self->watchdog_);
  self->pid_ =
      spawn_group(command, {self->input_reader_.native_handle(), output_writer.native_handle(),
                            error_writer.native_handle(), watchdog_reader.native_handle()});
  const auto pidfd = static_cast<int>(syscall(SYS_pidfd_open, self->pid_, 0));
  check_system_call(pidfd >= 0 ? 0 : errno);
  self->pidfd_.assign(pidfd);
  self->watch_for_exit();
  self->read_errors();
  return self;
}

void Subprocess::send(std::string_view text) {
  queued_ += text;
  write_queued();
}

std::optional<std::string_view> Subprocess::read_line() {
  const std::size_t end = received_.find('\n', scanned_size_);
  if (end != std::string::npos) {
    scanned_size_ = end + 1;
    const std::size_t start = std::exchange(line_start_, end + 1);
    return std::string_view(received_).substr(start, end - start);
  }
  received_.erase(0, std::exchange(line_start_, 0));
  scanned_size_ = received_.size();
  if (!has_closed_output_ && !is_line_too_long() && !std::exchange(is_reading_, true)) {
    output_.async_read_some(boost::asio::buffer(output_block_),
                            [self = shared_from_this()](auto error, std::size_t count) {
                              self->is_reading_ = false;
                              self->received_.append(self->output_block_.data(), count);
                              self->has_closed_output_ = static_cast<bool>(error);
                            });
  }
  return std::nullopt;
}

void Subprocess::wait_for_exit(Seconds timeout) {
  const Clock::time_point deadline = make_deadline(timeout);
  while (!(has_exited() && has_closed_errors_) && Clock::now() < deadline) {
    while (read_line()) {
    }  // A full pipe would block the exit.
    context_.run_one_until(deadline);
  }
}

std::string Subprocess::describe_exit() const {
  if (!wait_status_) return "closed its output";
  if (WIFEXITED(*wait_status_))
    return std::format("exited with status {}", WEXITSTATUS(*wait_status_));
  return std::format("was killed by signal {} ({})", WTERMSIG(*wait_status_),
                     strsignal(WTERMSIG(*wait_status_)));
}

std::string Subprocess::describe_errors() const {
  // A sanitizer's report has the cause at its start.
  const std::size_t tail =
      error_text_.size() - std::min(error_text_.size(), max_reported_error_bytes);
  const std::string_view text =
      trim(std::string_view(error_text_).substr(std::min(error_text_.rfind("ERROR: "), tail)));
  return text.empty() ? "" : "; its last errors:\n" + sanitize_text(text, max_reported_error_bytes);
}

std::int64_t Subprocess::get_resident_bytes() const {
  std::int64_t total_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream(std::format("/proc/{}/statm", pid_)) >> total_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

void Subprocess::kill() {
  kill_and_reap();
  for (Descriptor* descriptor : {&input_, &output_, &errors_, &pidfd_}) descriptor->close();
}

void Subprocess::kill_and_reap() {
  if (has_exited()) return;
  // Before the wait, while no other process can have this id.
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);
  while (waitpid(pid_, &wait_status_.emplace(), 0) < 0 && errno == EINTR) {
  }
}

/// Kills the group, since the program's own children would keep its pipes open.
void Subprocess::watch_for_exit() {
  pidfd_.async_wait(Descriptor::wait_read, [self = shared_from_this()](auto /*error*/) {
    if (self->has_exited()) return;
    // Asio may deliver a closed descriptor's event to the next one that is opened.
    siginfo_t info = {};
    const bool is_running =
        waitid(P_PID, self->pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0;
    if (is_running) return self->watch_for_exit();
    self->kill_and_reap();
  });
}

void Subprocess::read_errors() {
  errors_.async_read_some(boost::asio::buffer(error_block_), [self = shared_from_this()](
                                                                 auto error, std::size_t count) {
    std::string& text = self->error_text_;
    text.append(self->error_block_.data(), count);
    text.erase(0, text.size() - std::min(text.size(), max_stored_error_bytes));
    self->has_closed_errors_ = static_cast<bool>(error);
    if (!error) self->read_errors();
  });
}

void Subprocess::write_queued() {
  if (!writing_.empty() || queued_.empty()) return;
  writing_.swap(queued_);
  boost::asio::async_write(input_, boost::asio::buffer(writing_),
                           [self = shared_from_this()](auto error, std::size_t) {
                             self->writing_.clear();
                             if (!error) self->write_queued();
                           });
}

}  // namespace stridewise::oracle
