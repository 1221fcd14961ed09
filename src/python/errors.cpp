#include "python/errors.hpp"

#include "python/binding.hpp"

namespace stridewise::python {
namespace {

[[noreturn]] void raise_from_package(const char* type, const auto&... arguments) {
  const nb::object exception =
      call_python(get_package_attribute("stridewise._errors", type), arguments...);
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
  throw nb::python_error();
}

}  // namespace

void raise(const Error& error) {
  if (error.code == ErrorCode::out_of_memory) {
    PyErr_SetString(PyExc_MemoryError, error.message.c_str());
    throw nb::python_error();
  }
  const bool is_index = error.code == ErrorCode::bad_axis || error.code == ErrorCode::out_of_bounds;
  raise_from_package(is_index ? "LayoutIndexError" : "LayoutError", error.message,
                     to_string(error.code));
}

void raise_undecided(WorkBudget budget) {
  raise_from_package("UndecidedError", "the search was undecided after " +
                                           std::to_string(budget.steps) +
                                           " steps; a larger max_steps may decide it");
}

void raise_integer_overflow() {
  raise({ErrorCode::overflow, "an integer argument is outside the range from -2^63 to 2^63-1"});
}

}  // namespace stridewise::python
