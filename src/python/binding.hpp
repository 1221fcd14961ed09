#pragma once

// Declarations that every file of the extension module needs.

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "python/casters.hpp"
#include "python/errors.hpp"
#include "python/interpreter.hpp"
#include "stridewise/layout.hpp"

namespace stridewise::python {

using namespace nb::literals;

inline auto make_max_steps_argument() { return "max_steps"_a = WorkBudget{}.steps; }

nb::class_<Layout> bind_layout(nb::module_& module);
void bind_views(nb::class_<Layout>& layout);
void bind_functions(nb::module_& module);
void bind_kv_cache(nb::module_& module);
void bind_oracle(nb::module_& module);

}  // namespace stridewise::python
