#pragma once

// Helpers for the tables of examples. An expected result is written as `to_canonical_string` prints
// it, with _ for an unused stride. An expected error is its code, or "code: message".

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "properties/harness/agreement.hpp"
#include "properties/harness/implementations.hpp"

namespace stridewise::examples {

using properties::to_canonical_string;

inline constexpr std::int64_t max_int64 = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t min_int64 = std::numeric_limits<std::int64_t>::min();
inline constexpr std::int64_t two_31 = std::int64_t{1} << 31;
inline constexpr std::int64_t two_32 = std::int64_t{1} << 32;
inline constexpr std::int64_t two_62 = std::int64_t{1} << 62;

struct Fields {
  Dims extents;
  Dims strides;
  std::int64_t offset = 0;

  template <class L>
  Result<L> as() const {
    return L::strided(extents, strides, offset);
  }
  std::string format_fields() const { return notation::layout(extents, strides, offset); }
};

inline Fields make_unit_fields(std::size_t rank) { return {Dims(rank, 1), Dims(rank, 0)}; }

template <class T>
void expect_result(const Result<T>& result, std::string_view expected, const std::string& input) {
  const bool with_message = !result && expected.find(": ") != std::string_view::npos;
  EXPECT_EQ(with_message ? to_string(result.error()) : to_canonical_string(result), expected)
      << input;
}

}  // namespace stridewise::examples
