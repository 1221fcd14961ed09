#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <print>
#include <utility>

#include "stridewise/oracle/protocol.hpp"
#include "stridewise/oracle/subject.hpp"

namespace stridewise::oracle {
namespace {

thread_local const Case* current_case = nullptr;

constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
std::array<struct sigaction, NSIG> previous_actions;
std::mutex handler_mutex;
int handler_count = 0;

/// Allocating is not safe in a handler, but the process is terminating anyway.
void on_fatal_signal(int signal_number) {
  sigaction(signal_number, &previous_actions[signal_number], nullptr);
  print_current_case();
  std::raise(signal_number);
}

}  // namespace

std::vector<std::optional<Reply>> InProcessSubject::run_batch(std::span<const Case* const> cases,
                                                              Seconds /*timeout*/) {
  struct CurrentCaseReset {
    ~CurrentCaseReset() { current_case = nullptr; }
  } const reset;
  std::vector<std::optional<Reply>> replies;
  replies.reserve(cases.size());
  for (const Case* test_case : cases) {
    current_case = test_case;
    replies.emplace_back(run_case(*test_case));
  }
  return replies;
}

void print_current_case() {
  const Case* test_case = std::exchange(current_case, nullptr);
  if (test_case == nullptr) return;
  std::fprintf(stderr, "\nstridewise: the subject crashed on %s\n%s\n",
               to_string(*test_case).c_str(), to_json(*test_case).c_str());
}

ScopedCrashHandler::ScopedCrashHandler() {
  const std::scoped_lock lock(handler_mutex);
  if (handler_count++ > 0) return;
  struct sigaction action = {};
  action.sa_handler = on_fatal_signal;
  action.sa_flags = SA_ONSTACK;
  for (const int signal_number : fatal_signals)
    sigaction(signal_number, &action, &previous_actions[signal_number]);
}

ScopedCrashHandler::~ScopedCrashHandler() {
  const std::scoped_lock lock(handler_mutex);
  if (--handler_count > 0) return;
  for (const int signal_number : fatal_signals)
    sigaction(signal_number, &previous_actions[signal_number], nullptr);
}

int serve(InProcessSubject& subject) {
  std::ios::sync_with_stdio(false);
  // The library's output would corrupt the replies, so it is redirected to standard error.
  std::FILE* out = fdopen(dup(STDOUT_FILENO), "w");
  if (out == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) return 2;
  std::println(out, "{}", to_json(subject.dialect()));
  std::fflush(out);
  const auto run_case = [&](const Case& test_case) { return subject.run_case(test_case); };
  return serve_json_lines(std::cin, out, run_case) ? 0 : 2;
}

}  // namespace stridewise::oracle
