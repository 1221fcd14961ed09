#pragma once

#include <stdexcept>

#include "stridewise/export.hpp"

namespace stridewise::oracle {

/// A problem with a file, a message, a dialect or an adapter, as opposed to a library's bug.
struct STRIDEWISE_API InputError : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace stridewise::oracle
