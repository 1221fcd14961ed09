#include "c_api/marshalling.hpp"

#include <array>
#include <string>

#include "core/errors.hpp"

namespace stridewise::c_api {
namespace {

static_assert(STRIDEWISE_MAX_RANK == max_rank);
static_assert(STRIDEWISE_BAD_RANK == static_cast<int>(ErrorCode::bad_rank) + 1 &&
              STRIDEWISE_SELF_OVERLAP == static_cast<int>(ErrorCode::self_overlap) + 1);

/// The longest message quotes a layout and a shape.
thread_local std::array<char, 2 * STRIDEWISE_TEXT_SIZE> last_error_message;

}  // namespace

stridewise_status set_last_error(stridewise_status status, std::string_view message) noexcept {
  last_error_message[message.copy(last_error_message.data(), last_error_message.size() - 1)] = '\0';
  return status;
}

stridewise_status set_last_error(const Error& error) noexcept {
  if (error.code == ErrorCode::out_of_memory)
    return set_last_error(STRIDEWISE_SYSTEM_ERROR, error.message);
  return set_last_error(static_cast<stridewise_status>(static_cast<int>(error.code) + 1),
                        error.message);
}

void throw_error(const Error& error) { throw StatusException{set_last_error(error)}; }

void throw_null_pointer(const char* name) {
  throw StatusException{
      set_last_error(STRIDEWISE_NULL_POINTER, std::string(name) + " is a null pointer")};
}

Dims read_dims(const int64_t* first, std::size_t count, const char* name) {
  if (count > max_rank) throw_error(errors::too_many_axes(name, count));
  return make_span(first, count, name);
}

Layout read_layout(const stridewise_layout* layout, const char* name) {
  const auto& [rank, offset, extents, strides] = require_non_null(layout, name);
  Result<Layout> checked =
      Layout::strided(read_dims(extents, rank, name), read_dims(strides, rank, name), offset);
  if (!checked) throw_error(checked.error());
  return std::move(*checked);
}

std::vector<Layout> read_layouts(const stridewise_layout* layouts, std::size_t count,
                                 const char* name) {
  std::vector<Layout> checked;
  for (const stridewise_layout& layout : make_span(layouts, count, name)) {
    checked.push_back(read_layout(&layout, name));
  }
  return checked;
}

void write_result(const Layout& layout, stridewise_layout* result) {
  result->rank = layout.rank();
  result->offset = layout.offset();
  write_result(layout.extents(), result->extents);
  write_result(layout.strides(), result->strides);
}

void write_result(const std::vector<Layout>& layouts, stridewise_layout* results) {
  for (const Layout& layout : layouts) write_result(layout, results++);
}

}  // namespace stridewise::c_api

const char* stridewise_status_name(int status) {
  if (status >= STRIDEWISE_BAD_RANK && status <= STRIDEWISE_SELF_OVERLAP) {
    // The names are string literals, and so are null-terminated.
    return &to_string(static_cast<stridewise::ErrorCode>(status - 1)).front();
  }
  switch (status) {
    case STRIDEWISE_OK: return "ok";
    case STRIDEWISE_NULL_POINTER: return "null_pointer";
    case STRIDEWISE_SYSTEM_ERROR: return "system_error";
    default: return "unknown";
  }
}

const char* stridewise_error_message() { return stridewise::c_api::last_error_message.data(); }

const char* stridewise_version() { return STRIDEWISE_VERSION; }
