#pragma once

#include <string>
#include <string_view>

#include "stridewise/export.hpp"
#include "stridewise/formatter.hpp"

namespace stridewise {

/// The cause of an error. Where several codes apply, the first in this list takes precedence.
enum class ErrorCode {
  bad_rank,        ///< Too many or too few axes, or lists of different lengths.
  bad_axis,        ///< An axis that does not exist, or is named twice.
  bad_argument,    ///< A value that is invalid in itself, such as a step of 0.
  shape_mismatch,  ///< Extents that do not go together.
  overflow,        ///< An exact count, address or byte size above what int64 holds.
  out_of_bounds,   ///< An index outside its axis, or an address outside the storage.
  needs_copy,      ///< No strides can express the result.
  self_overlap,    ///< A destination reaches one address twice.
  out_of_memory,   ///< An allocation failed.
};

struct Error {
  ErrorCode code;
  std::string message;
};

/// The enumerator's name, such as "bad_axis".
STRIDEWISE_API std::string_view to_string(ErrorCode code);

/// "code: message".
STRIDEWISE_API std::string to_string(const Error& error);

}  // namespace stridewise

template <>
struct std::formatter<stridewise::ErrorCode> : stridewise::ToStringFormatter {};

template <>
struct std::formatter<stridewise::Error> : stridewise::ToStringFormatter {};
