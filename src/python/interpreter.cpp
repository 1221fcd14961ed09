#include "python/interpreter.hpp"

#include <unistd.h>

namespace stridewise::python {
namespace {

/// Calls `c_function`, which throws no C++ exception, so only pthread_exit() can unwind this frame.
/// Not inlined: within a noexcept caller, the compiler would drop the cleanup.
[[gnu::noinline]] void block_on_thread_exit(auto c_function) {
  struct Guard {
    ~Guard() {
      if (has_returned) return;
      for (;;) pause();
    }
    bool has_returned = false;
  } guard;
  c_function();
  guard.has_returned = true;
}

}  // namespace

ScopedGilRelease::~ScopedGilRelease() {
  block_on_thread_exit([&] { PyEval_RestoreThread(thread_state_); });
}

bool ScopedGilRelease::handle_signals() {
  bool succeeded = false;
  block_on_thread_exit([&] {
    PyEval_RestoreThread(thread_state_);
    succeeded = PyErr_CheckSignals() == 0;
    thread_state_ = PyEval_SaveThread();
  });
  return succeeded;
}

nb::object call_with_tuple(nb::handle function, const nb::tuple& arguments) {
  PyObject* result = nullptr;
  block_on_thread_exit([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
  return steal_or_raise(result);
}

nb::handle get_package_attribute(const char* module, const char* name) {
  // Unlike an import, this runs no Python code.
  PyObject* const imported = PyDict_GetItemString(PyImport_GetModuleDict(), module);
  if (imported == nullptr) nb::raise("the module %s is not imported", module);
  return nb::getattr(imported, name);
}

}  // namespace stridewise::python
