#pragma once

// Integers and Dims between Python and C++. An integer beyond int64 raises LayoutError, where
// nanobind would report an argument of the wrong type.

#include <nanobind/nanobind.h>
#include <nanobind/stl/detail/nb_list.h>
#include <nanobind/stl/optional.h>

#include "python/errors.hpp"
#include "stridewise/dims.hpp"

namespace stridewise::python {

inline bool exceeds_int64(nb::handle value) noexcept {
  int overflow = 0;
  if (PyIndex_Check(value.ptr()) != 0) PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  PyErr_Clear();
  return overflow != 0;
}

/// Whether `value`, or an element of it, is an integer beyond int64.
inline bool contains_overflow(nb::handle value) noexcept {
  if (exceeds_int64(value)) return true;
  const Py_ssize_t size = PySequence_Size(value.ptr());
  for (Py_ssize_t i = 0; i < size; ++i) {
    const nb::object element = nb::steal(PySequence_GetItem(value.ptr(), i));
    if (element.is_valid() && exceeds_int64(element)) return true;
  }
  PyErr_Clear();
  return false;
}

/// `from_python` may not throw, so the error waits until the bound function takes the value.
template <class Caster, class T>
struct OverflowCheckingCaster : Caster {
  bool from_python(nb::handle source, std::uint32_t flags,
                   nb::detail::cleanup_list* cleanup) noexcept {
    if (Caster::from_python(source, flags, cleanup)) [[likely]]
      return true;
    has_overflow = contains_overflow(source);
    return has_overflow;
  }

  /// Makes a container's caster fail, whose own OverflowCheckingCaster then finds the cause.
  template <class>
  bool can_cast() const noexcept {
    return !has_overflow;
  }

  explicit operator T&() {
    if (has_overflow) raise_integer_overflow();
    return this->value;
  }
  explicit operator T&&() { return std::move(operator T&()); }

  bool has_overflow = false;
};

/// nanobind's conversion for `long long`, with a value of the distinct type int64_t.
struct Int64Caster {
  using Base = nb::detail::make_caster<long long>;
  static constexpr auto Name = Base::Name;
  template <class T>
  using Cast = nb::detail::movable_cast_t<T>;

  bool from_python(nb::handle source, std::uint32_t flags,
                   nb::detail::cleanup_list* cleanup) noexcept {
    Base base = {};
    const bool succeeded = base.from_python(source, flags, cleanup);
    value = base.value;
    return succeeded;
  }
  static nb::handle from_cpp(std::int64_t number, nb::rv_policy /*policy*/,
                             nb::detail::cleanup_list* /*cleanup*/) noexcept {
    return PyLong_FromLongLong(number);
  }

  std::int64_t value = 0;
};

}  // namespace stridewise::python

namespace nanobind::detail {

using stridewise::python::OverflowCheckingCaster;

template <>
struct type_caster<std::int64_t>
    : OverflowCheckingCaster<stridewise::python::Int64Caster, std::int64_t> {};

template <>
struct type_caster<stridewise::Dims>
    : OverflowCheckingCaster<list_caster<stridewise::Dims, std::int64_t>, stridewise::Dims> {
  static constexpr auto Name = io_name("collections.abc.Sequence[int]", "tuple[int, ...]");

  static handle from_cpp(const stridewise::Dims& dims, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    object tuple = steal(PyTuple_New(std::ssize(dims)));
    for (Py_ssize_t i = 0; tuple.is_valid() && i < std::ssize(dims); ++i) {
      PyObject* const number = PyLong_FromLongLong(dims[i]);
      if (number == nullptr) return {};
      PyTuple_SET_ITEM(tuple.ptr(), i, number);
    }
    return tuple.release();
  }
};

template <class T>
  requires std::is_same_v<T, std::int64_t> || std::is_same_v<T, stridewise::Dims>
struct type_caster<std::optional<T>>
    : OverflowCheckingCaster<optional_caster<std::optional<T>>, std::optional<T>> {};

}  // namespace nanobind::detail
