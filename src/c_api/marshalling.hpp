#pragma once

// Converts arguments, results and errors between C and C++. Each function of the C interface is one
// call of `call_and_store_result` or `call_and_get_status`.

#include <algorithm>
#include <exception>
#include <string_view>
#include <type_traits>
#include <vector>

#include "stridewise.h"
#include "stridewise/layout.hpp"

namespace stridewise::c_api {

/// Never leaves the C interface. The error message is stored before it is thrown.
struct StatusException {
  stridewise_status status;
};

/// Keeps the message for `stridewise_error_message`, without allocating.
stridewise_status set_last_error(stridewise_status status, std::string_view message) noexcept;
[[gnu::cold]] stridewise_status set_last_error(const Error& error) noexcept;
[[noreturn]] void throw_error(const Error& error);
[[noreturn]] void throw_null_pointer(const char* name);

template <class T>
T& require_non_null(T* pointer, const char* name) {
  if (pointer == nullptr) throw_null_pointer(name);
  return *pointer;
}

template <class T>
std::span<T> make_span(T* first, std::size_t count, const char* name) {
  if (first == nullptr && count > 0) throw_null_pointer(name);
  return {first, count};
}

/// Rejects a `count` above `max_rank` before it reads any element.
Dims read_dims(const int64_t* first, std::size_t count, const char* name);
Layout read_layout(const stridewise_layout* layout, const char* name = "layout");
std::vector<Layout> read_layouts(const stridewise_layout* layouts, std::size_t count,
                                 const char* name);

void write_result(const Layout& layout, stridewise_layout* result);
inline void write_result(const Dims& values, int64_t* results) {
  std::ranges::copy(values, results);
}
void write_result(const std::vector<Layout>& layouts, stridewise_layout* results);
template <class T>
void write_result(const T& value, T* result) {
  *result = value;
}

/// Calls `body`, which returns a Result<void>, and converts any exception to a status.
template <class Body>
stridewise_status call_and_get_status(Body body) noexcept {
  try {
    const Result<void> body_result = body();
    return body_result ? STRIDEWISE_OK : set_last_error(body_result.error());
  } catch (const StatusException& error) {
    return error.status;
  } catch (const std::exception& exception) {
    return set_last_error(STRIDEWISE_SYSTEM_ERROR, exception.what());
  } catch (...) {
    return set_last_error(STRIDEWISE_SYSTEM_ERROR, "an unknown exception");
  }
}

/// Calls `body`, which returns a Result, and writes its value to the `count` elements at `result`.
/// `name` is the output parameter's name, for errors.
template <class T, class Body>
stridewise_status call_and_store_result(T* result, Body body, std::size_t count = 1,
                                        const char* name = "result") noexcept {
  return call_and_get_status([&]() -> Result<void> {
    make_span(result, count, name);
    const auto body_result = body();
    if (!body_result) return body_result.error();
    write_result(*body_result, result);
    return {};
  });
}

}  // namespace stridewise::c_api
