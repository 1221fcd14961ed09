#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "core/join.hpp"

namespace stridewise::cli {
namespace {

std::filesystem::path get_adapter_directory() {
  const auto program = std::filesystem::read_symlink("/proc/self/exe");
  return program.parent_path().parent_path() / "libexec" / "stridewise";
}

std::filesystem::path get_script_path(const SubjectOptions& subject) {
  return get_adapter_directory() / (subject.name + "_adapter.py");
}

bool is_script(const SubjectOptions& subject) {
  return std::filesystem::exists(get_script_path(subject));
}

/// The Python that the option or the environment names; empty for the default.
std::string get_python_program(const SubjectOptions& subject) {
  const char* variable = is_script(subject) ? std::getenv("STRIDEWISE_PYTHON") : nullptr;
  return subject.python.empty() && variable != nullptr ? variable : subject.python;
}

std::vector<std::string> make_bundled_command(const SubjectOptions& subject) {
  const std::filesystem::path program = get_adapter_directory() / (subject.name + "_adapter");
  std::vector<std::string> arguments = {program};
  if (is_script(subject)) {
    const std::string python = get_python_program(subject);
    arguments = {python.empty() ? "python3" : python, "-B", get_script_path(subject)};
  } else if (!std::filesystem::exists(program)) {
    throw InputError(
        std::format("{0} does not exist; build the target {1}_adapter, which needs {1}'s headers",
                    program.string(), subject.name));
  }
  if (!subject.device.empty()) arguments.push_back(subject.device);
  return arguments;
}

}  // namespace

std::unique_ptr<oracle::Subject> start_subject(const SubjectOptions& subject,
                                               const oracle::Interrupt* interrupt) {
  if (subject.name.empty() == subject.command.empty()) {
    throw InputError("name one bundled adapter, or else give the command of yours after --");
  }
  if (!subject.name.empty() && std::ranges::count(bundled_subjects, subject.name) == 0) {
    throw InputError(std::format("{} is not one of {}; an adapter of your own goes after --",
                                 subject.name, join(bundled_subjects, ", ")));
  }
  if (!subject.device.empty() && subject.name != "torch") {
    throw InputError(std::format("--device {} is only for torch", subject.device));
  }
  if (!subject.python.empty() && !is_script(subject)) {
    throw InputError(
        std::format("--python {} is only for the bundled Python adapters", subject.python));
  }
  if (subject.name == "stridewise") return oracle::make_optimized_subject();
  oracle::AdapterCommand command = {
      .argv = subject.name.empty() ? subject.command : make_bundled_command(subject),
      .python_path = get_adapter_directory(),
      .startup_timeout = std::chrono::duration<double>(subject.startup_timeout),
      .job_count = subject.job_count,
      .interrupt = interrupt,
      .log = [](std::string_view line) { print_error(std::format("adapter printed: {}", line)); }};
  // A library may copy the base.
  if (subject.is_wide) command.case_bytes = 2 * oracle::max_base_bytes;
  return oracle::start_adapter(std::move(command));
}

std::vector<std::string> make_subject_arguments(const SubjectOptions& subject) {
  std::vector<std::string> arguments;
  const std::string python = get_python_program(subject);
  if (subject.is_wide) arguments.emplace_back("--wide");
  if (subject.startup_timeout != SubjectOptions().startup_timeout)
    arguments.insert(arguments.end(),
                     {"--startup-timeout", std::format("{}", subject.startup_timeout)});
  if (!python.empty()) arguments.insert(arguments.end(), {"--python", python});
  if (!subject.device.empty()) arguments.insert(arguments.end(), {"--device", subject.device});
  arguments.emplace_back(subject.name.empty() ? "--" : subject.name);
  arguments.insert(arguments.end(), subject.command.begin(), subject.command.end());
  return arguments;
}

}  // namespace stridewise::cli
