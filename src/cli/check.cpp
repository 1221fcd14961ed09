#include <unistd.h>

#include <csignal>
#include <format>
#include <fstream>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/files.hpp"

namespace stridewise::cli {
namespace {

/// A signal that the caller ignores, as `nohup` does SIGHUP, stays ignored.
const oracle::Interrupt& install_interrupt_handlers() {
  static oracle::Interrupt interrupt;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN)
      std::signal(number, [](int /*number*/) { interrupt.request(); });
  }
  return interrupt;
}

void print_progress(const oracle::Progress& progress) {
  static double last_shown_seconds = 0;
  if (progress.seconds < last_shown_seconds + 0.2) return;
  last_shown_seconds = progress.seconds;
  std::cerr << std::format("\r{} cases, {} new findings, {:.0f} s\x1b[K", progress.case_count,
                           progress.finding_count, progress.seconds);
}

void check_output_files(const CheckRequest& request) {
  if (request.update_known) check_writable(*request.known_file);
  if (!request.junit_file) return;
  check_writable(*request.junit_file);
  for (const auto& input : {request.known_file, request.replay_file}) {
    std::error_code ignored;
    if (input && equivalent(std::filesystem::path(*input), *request.junit_file, ignored))
      throw InputError("--junit would overwrite " + *input);
  }
}

std::vector<std::string> make_replay_argv(const CheckRequest& request) {
  // A program that was found on the PATH will be found there again.
  std::vector<std::string> argv = {request.program, "check", "--replay", "-"};
  if (request.program.contains('/'))
    argv[0] = std::filesystem::absolute(request.program).lexically_normal();
  if (request.options.timeout != oracle::CheckOptions().timeout)
    argv.insert(argv.end(), {"--timeout", std::format("{}", request.options.timeout)});
  argv.append_range(make_subject_arguments(request.subject));
  return argv;
}

oracle::Report run_and_report(const CheckRequest& request) {
  oracle::CheckOptions options = request.options;
  options.wide = request.subject.is_wide;
  options.record_known = request.update_known;
  if (request.known_file &&
      (!request.update_known || std::filesystem::exists(*request.known_file))) {
    options.known = oracle::read_known(*request.known_file);
  }
  std::ifstream replay_input;
  if (const auto& file = request.replay_file) {
    if (*file != "-") replay_input = oracle::open_input_file(*file);
    options.replay = *file == "-" ? &std::cin : &replay_input;
    options.replay_name = *file == "-" ? "standard input" : *file;
  }
  options.interrupt = &install_interrupt_handlers();
  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  if (is_terminal) options.progress = print_progress;

  oracle::Report report;
  try {
    report = check(*start_subject(request.subject, options.interrupt), options);
  } catch (const oracle::Interrupted&) {
    report.is_interrupted = true;
  }
  if (is_terminal) std::cerr << "\r\x1b[K";
  report.replay_argv = make_replay_argv(request);
  return report;
}

}  // namespace

int run_check(const CheckRequest& request) {
  check_output_files(request);
  const auto write_junit = [&](const oracle::Report& report) {
    if (request.junit_file) replace_file(*request.junit_file, to_junit(report));
  };
  // If this process is killed, the file of an earlier run must not be mistaken for this run's.
  if (request.junit_file && is_replaceable(*request.junit_file))
    write_junit({.errors = {"the run did not finish"}});
  oracle::Report report;
  try {
    report = run_and_report(request);
  } catch (const InputError& error) {
    write_junit({.errors = {error.what()}});
    throw;
  }

  std::signal(SIGPIPE, SIG_IGN);  // The files are written even if stdout is closed.
  std::cout << (request.json ? to_json(report) + '\n' : to_text(report)) << std::flush;
  if (request.json || isatty(STDOUT_FILENO) == 0) {
    for (const std::string& error : report.errors) print_error("stridewise: " + error);
  }
  write_junit(report);
  if (!request.update_known) return get_exit_status(report);
  if (!report.errors.empty())
    throw InputError("the run had errors, so the --known file was not updated");
  // The file may have been edited during the run.
  const std::string text =
      std::filesystem::exists(*request.known_file) ? oracle::read_file(*request.known_file) : "";
  replace_file(*request.known_file, update_known_text(text, report));
  return report.is_interrupted ? oracle::interrupted_status : 0;
}

}  // namespace stridewise::cli
