// What stridewise.testing needs of the oracle. Cases and reports cross as JSON text.

#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include <sstream>
#include <unordered_set>

#include "python/binding.hpp"
#include "stridewise/oracle/check.hpp"
#include "stridewise/oracle/evaluate.hpp"
#include "stridewise/oracle/generate.hpp"
#include "stridewise/oracle/protocol.hpp"

namespace stridewise::python {
namespace {

using Responder = nb::typed<nb::callable, std::string(std::string)>;

/// An exception from Python, Ctrl-C included, passes through the check and ends it.
class PythonSubject final : public oracle::InProcessSubject {
 public:
  PythonSubject(oracle::Dialect dialect, Responder respond)
      : dialect_(std::move(dialect)), respond_(std::move(respond)) {}

  const oracle::Dialect& dialect() const override { return dialect_; }

  oracle::Reply run_case(const oracle::Case& test_case) override {
    const std::string text = nb::cast<std::string>(call_python(respond_, to_json(test_case)));
    std::optional<oracle::Reply> reply = oracle::parse_reply(text);
    if (reply && (reply->id == test_case.id || reply->status == oracle::ReplyStatus::error))
      return std::move(*reply);
    return {.id = test_case.id,
            .status = oracle::ReplyStatus::error,
            .message = "expected a reply to case " + std::to_string(test_case.id) + ": " +
                       text.substr(0, 200)};
  }

 private:
  oracle::Dialect dialect_;
  Responder respond_;
};

/// A greeting with the function that replies, or the command of an adapter program.
using SubjectArgument = std::variant<std::tuple<std::string, Responder>, std::vector<std::string>>;

oracle::Report check_in_process(const std::string& greeting, Responder respond,
                                const oracle::CheckOptions& options) {
  auto dialect = oracle::parse_greeting(greeting);
  if (!dialect) throw oracle::InputError("invalid greeting: " + greeting);
  PythonSubject subject(std::move(*dialect), std::move(respond));
  const oracle::ScopedCrashHandler crash_handler;
  return check(subject, options);
}

oracle::Report check_command(oracle::AdapterCommand command, oracle::CheckOptions options) {
  options.progress = [](const oracle::Progress& /*progress*/) {
    const nb::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  const nb::gil_scoped_release release;
  return check(*start_adapter(std::move(command)), options);
}

/// The exit status, and the report as text and as JSON.
std::tuple<int, std::string, std::string> check_subject(
    const SubjectArgument& subject, std::optional<std::int64_t> cases,
    std::optional<double> seconds, std::uint64_t seed, std::optional<double> timeout,
    std::optional<std::size_t> jobs, std::vector<std::string> ops, std::vector<std::string> asks,
    const std::string& known, const std::optional<std::string>& replay,
    const std::string& python_path) {
  try {
    oracle::CheckOptions options{.cases = cases,
                                 .seconds = seconds,
                                 .seed = seed,
                                 .ops = std::move(ops),
                                 .asks = std::move(asks)};
    options.timeout = timeout.value_or(options.timeout);
    options.known = oracle::parse_known(known);
    std::istringstream replay_input(replay.value_or(""));
    if (replay) options.replay = &replay_input;
    const auto* in_process = std::get_if<0>(&subject);
    const oracle::Report report =
        in_process != nullptr
            ? check_in_process(std::get<0>(*in_process), std::get<1>(*in_process), options)
            : check_command(
                  {.argv = std::get<1>(subject), .python_path = python_path, .job_count = jobs},
                  options);
    return {get_exit_status(report), to_text(report), to_json(report)};
  } catch (const oracle::InputError& error) {
    raise({ErrorCode::bad_argument, error.what()});
  }
}

/// The distinct views that the first `count` cases of a check read.
std::vector<Layout> generate_case_layouts(std::int64_t count, std::uint64_t seed,
                                          std::optional<std::int64_t> rank) {
  oracle::Dialect dialect = oracle::get_full_dialect();
  dialect.asks = {"read"};
  dialect.lacks = {"checks"};
  if (rank) dialect.ranks = std::vector{*rank};
  std::vector<Layout> views;
  std::unordered_set<Layout> seen;
  try {
    for (const oracle::TestVector& vector : generate_vectors(dialect, count, seed)) {
      const std::optional<oracle::Description>& view = vector.expected.view;
      if (!view) continue;
      // A reply has no strides if the view is empty or a copy.
      const Layout layout = value_or_raise(
          view->strides ? Layout::strided(view->shape, *view->strides, view->offset.value_or(0))
                        : Layout::row_major(view->shape));
      if (seen.insert(layout).second) views.push_back(layout);
    }
  } catch (const oracle::InputError& error) {
    raise({ErrorCode::bad_argument, error.what()});
  }
  return views;
}

std::vector<Layout> generate_shape_layouts(std::int64_t count, std::uint64_t seed,
                                           const Dims& shape) {
  value_or_raise(Shape::of(shape));
  std::vector<Layout> views;
  for (std::int64_t number = 0; number < count; ++number) {
    oracle::SeededChoiceSource choices(seed, number);
    const reference::Layout view = generate_layout(choices, shape, oracle::Scale::small);
    views.push_back(value_or_raise(Layout::strided(shape, view.strides(), view.offset())));
  }
  return views;
}

}  // namespace

void bind_oracle(nb::module_& module) {
  module.attr("default_seed") = oracle::default_seed;
  module.def("check_subject", check_subject, "subject"_a, "cases"_a.none(), "seconds"_a.none(),
             "seed"_a, "timeout"_a.none(), "jobs"_a.none(), "ops"_a, "asks"_a, "known"_a,
             "replay"_a.none(), "python_path"_a);
  module.def("generate_case_layouts", generate_case_layouts, "count"_a, "seed"_a, "rank"_a.none());
  module.def("generate_shape_layouts", generate_shape_layouts, "count"_a, "seed"_a, "shape"_a);
}

}  // namespace stridewise::python
