#pragma once

// Every call during which this thread may lose the GIL.
//
// While the interpreter exits, it ends a daemon thread that asks for the GIL with pthread_exit().
// Unwinding C++ frames would then release Python objects without the GIL, and abort in a noexcept
// function. These functions block such a thread instead, as Python itself does from 3.14 on.

#include <functional>

#include "python/errors.hpp"

namespace stridewise::python {

/// Releases the GIL for its lifetime.
class ScopedGilRelease {
 public:
  ScopedGilRelease() : thread_state_(PyEval_SaveThread()) {}
  ScopedGilRelease(const ScopedGilRelease&) = delete;
  ScopedGilRelease& operator=(const ScopedGilRelease&) = delete;
  ~ScopedGilRelease();

  /// Runs Python's signal handlers. False, with Python's error set, if one of them raised.
  bool handle_signals();

 private:
  PyThreadState* thread_state_;
};

nb::object call_with_tuple(nb::handle function, const nb::tuple& arguments);

nb::object call_python(nb::handle function, const auto&... arguments) {
  return call_with_tuple(function, nb::make_tuple(arguments...));
}

/// An attribute of a module that the package has imported already. The module keeps it alive.
nb::handle get_package_attribute(const char* module, const char* name);

/// Returns `search(budget)`, or raises if it is undecided or interrupted. Releases the GIL only for
/// a search that takes more than a few microseconds.
template <class Search>
auto run_search(Search search, std::int64_t max_steps) {
  if (max_steps < 0) {
    throw nb::value_error(
        ("max_steps (" + std::to_string(max_steps) + ") must be 0 or more").c_str());
  }
  constexpr std::int64_t max_steps_with_gil = 64;
  auto found = search(WorkBudget{std::min(max_steps, max_steps_with_gil)});
  if (found.answer != Answer::undecided) return found;
  {
    ScopedGilRelease released;
    const std::function<bool()> should_stop = [&] { return !released.handle_signals(); };
    found = search(WorkBudget{max_steps, &should_stop});
  }
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  if (found.answer == Answer::undecided) raise_undecided({max_steps});
  return found;
}

}  // namespace stridewise::python
