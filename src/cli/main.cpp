#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <format>
#include <iostream>
#include <new>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "core/join.hpp"

namespace stridewise::cli {
namespace {

/// CLI11 would read 010 as octal, and let a negative number wrap.
template <class Number>
Number parse_number(const std::string& option, const std::string& text, Number minimum) {
  const std::string digits = CLI::detail::trim_copy(text);
  const char* end = digits.data() + digits.size();
  Number value{};
  const auto parsed = std::from_chars(digits.data(), end, value);
  if (parsed.ec == std::errc() && parsed.ptr == end && value >= minimum) return value;
  throw CLI::ValidationError(
      option, std::format("\"{}\" is not a {}number of at least {}", text,
                          std::is_integral_v<Number> ? "64-bit whole " : "", minimum));
}

template <class Number>
void add_number(CLI::App& command, const std::string& option, auto& target, Number minimum,
                const std::string& help) {
  const auto set = [&target, option, minimum](const std::string& text) {
    target = parse_number(option, text, minimum);
  };
  command.add_option_function<std::string>(option, set, help)
      ->type_name(std::is_integral_v<Number> ? "N" : "SECONDS");
}

CLI::Option* add_file(CLI::App& command, const std::string& option,
                      std::optional<std::string>& target, const std::string& help) {
  return command.add_option(option, target, help)->type_name("FILE");
}

/// Shards may be counted from 0 or from 1: N/N is 0/N.
oracle::Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw CLI::ValidationError("--shard",
                               std::format("expected I/N, such as 1/4, but got \"{}\"", text));
  const auto index = parse_number<std::int64_t>("--shard", text.substr(0, slash), 0);
  const auto count = parse_number<std::int64_t>("--shard", text.substr(slash + 1), 1);
  if (index > count) throw CLI::ValidationError("--shard", "I is greater than N in " + text);
  return {index % count, count};
}

constexpr double min_seconds = 0.001;

void add_subject(CLI::App& command, SubjectOptions& subject) {
  const CLI::Validator alias(
      [](std::string& name) {
        name = CLI::detail::to_lower(CLI::detail::trim_copy(name));
        if (name == "pytorch") name = "torch";
        return std::string();
      },
      "");
  command
      .add_option("name", subject.name,
                  std::format("One of {}. For your own adapter, end with -- COMMAND...",
                              join(bundled_subjects, ", ")))
      ->transform(alias);
  command
      .add_option("--python", subject.python,
                  "The Python that has the library ($STRIDEWISE_PYTHON, or else python3)")
      ->type_name("PROGRAM");
  command.add_option("--device", subject.device, "For torch: the device of its tensors (cpu)");
  add_number(command, "--startup-timeout", subject.startup_timeout, min_seconds,
             std::format("Timeout for the adapter's greeting ({})", subject.startup_timeout));
}

CLI::App* add_check(CLI::App& app, CheckRequest& request) {
  CLI::App& command = *app.add_subcommand("check", "Test a library against the reference");
  oracle::CheckOptions& options = request.options;
  add_subject(command, request.subject);
  add_number<std::int64_t>(
      command, "--cases", options.cases, 1,
      std::format("Stop after N cases ({}, unless --seconds is given)", oracle::default_cases));
  add_number(
      command, "--seconds", options.seconds, min_seconds,
      std::format("Stop after this time ({}, unless --cases is given)", oracle::default_seconds));
  add_number<std::uint64_t>(command, "--seed", options.seed, 0,
                            std::format("Chooses the random cases ({})", options.seed));
  add_number(command, "--timeout", options.timeout, min_seconds,
             std::format("Timeout for one case ({})", options.timeout));
  add_number<std::size_t>(command, "--max-findings", options.max_findings, 1,
                          std::format("Stop at N new findings ({})", options.max_findings));
  command
      .add_option_function<std::string>(
          "--shard", [&](const std::string& text) { options.shard = parse_shard(text); },
          "Run part I of N parts of the cases")
      ->type_name("I/N");
  add_number<std::size_t>(command, "--jobs", request.subject.job_count, 1,
                          "Adapter processes (one for each CPU, as far as memory allows)");
  command.add_option("--ops", options.ops, "Check only these operations")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
  command.add_option("--asks", options.asks, "Check only these queries")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
  command.add_flag("--wide", request.subject.is_wide,
                   "Add spans past 2^31 and 2^32, on bases of 4.3 GiB");
  add_file(command, "--known", request.known_file, "Failures to show, but not to fail on");
  command.add_flag("--update-known", request.update_known, "Rewrite that file from this run")
      ->needs("--known");
  add_file(command, "--replay", request.replay_file, "Run only these cases; - is standard input")
      ->excludes("--cases", "--seed", "--shard");
  command.add_flag("--json", request.json, "Print the report as one JSON object");
  add_file(command, "--junit", request.junit_file, "Also write a JUnit report");
  return &command;
}

CLI::App* add_vectors(CLI::App& app, VectorsRequest& request) {
  CLI::App& command = *app.add_subcommand("vectors", "Write cases with their expected replies");
  add_subject(command, request.subject);
  command.add_flag("--schema", request.prints_schema, "Print the JSON Schema of a vector instead");
  add_file(command, "--dialect", request.dialect,
           "A greeting, or its file, in place of an adapter");
  add_number<std::int64_t>(command, "--cases", request.cases, 1,
                           std::format("Number of cases ({})", request.cases));
  add_number<std::uint64_t>(command, "--seed", request.seed, 0,
                            std::format("Chooses the random cases ({})", request.seed));
  return &command;
}

int run(int argc, char** argv) {
  CLI::App app("Finds layout bugs in tensor libraries and kernels.", "stridewise");
  app.set_version_flag("--version", "stridewise " STRIDEWISE_VERSION);
  app.ignore_case()->require_subcommand(0, 1);

  // What follows -- is an adapter's command, whatever options it has.
  char** separator = std::find(argv, argv + argc, std::string_view("--"));
  CheckRequest check_request;
  check_request.program = argv[0];
  VectorsRequest vectors_request;
  std::vector<std::string>& command = check_request.subject.command;
  command.assign(std::min(separator + 1, argv + argc), argv + argc);
  vectors_request.subject.command = command;
  const CLI::App* check = add_check(app, check_request);
  const CLI::App* vectors = add_vectors(app, vectors_request);

  std::string file = "-";
  std::string engine = "reference";
  CLI::App* eval = app.add_subcommand("eval", "Evaluate cases, one on each line");
  eval->add_option("file", file, "The cases (standard input)");
  eval->add_option("--engine", engine, "The implementation to use (reference)")
      ->transform(CLI::IsMember({"reference", "fast"}, CLI::ignore_case));

  std::string expression;
  CLI::App* explain = app.add_subcommand("explain", "Show what a chain of operations does");
  explain->add_option("expression", expression, "Such as '(2,3,4).permute(2,0,1)[::-2, 1:]'")
      ->required();

  try {
    const bool accepts_adapter_command = std::any_of(argv, separator, [](const char* argument) {
      const std::string name = CLI::detail::to_lower(argument);
      return name == "check" || name == "vectors";
    });
    app.parse(accepts_adapter_command ? static_cast<int>(separator - argv) : argc, argv);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return 0;
    if (dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr &&
        !check_request.subject.name.empty() && command.empty())
      std::cerr << "An adapter of your own goes after --.\n";
    return 2;
  }
  if (check->parsed()) return run_check(check_request);
  if (vectors->parsed()) return run_vectors(vectors_request);
  if (explain->parsed()) return run_explain(expression);
  if (eval->parsed())
    return run_eval(file, engine == "fast" ? oracle::Engine::fast : oracle::Engine::reference);
  std::cerr << app.help();
  return 2;
}

}  // namespace
}  // namespace stridewise::cli

int main(int argc, char** argv) {
  using namespace stridewise;
  std::ios::sync_with_stdio(false);
  // Throwing std::bad_alloc through a destructor or a noexcept function would abort.
  std::set_new_handler([] {
    std::fputs("stridewise: out of memory\n", stderr);
    std::_Exit(2);
  });
  int status = 2;
  try {
    status = cli::run(argc, argv);
  } catch (const std::exception& error) {
    cli::print_error(std::format("stridewise: {}", error.what()));
  }
  if (std::cout.flush() && std::ferror(stdout) == 0) return status;
  cli::print_error("stridewise: cannot write to standard output");
  return 2;
}
