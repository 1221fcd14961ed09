#pragma once

// Errors as Python exceptions.

#include <nanobind/nanobind.h>

#include "stridewise/overlap_answer.hpp"
#include "stridewise/result.hpp"

namespace stridewise::python {

namespace nb = nanobind;

[[noreturn]] void raise(const Error& error);
[[noreturn]] void raise_undecided(WorkBudget budget);
[[noreturn]] void raise_integer_overflow();

template <class T>
T value_or_raise(Result<T>&& result) {
  if (!result) raise(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Takes ownership of a new reference from Python's C API, or raises the pending error if it is
/// null.
inline nb::object steal_or_raise(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

}  // namespace stridewise::python
