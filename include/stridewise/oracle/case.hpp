#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "stridewise/export.hpp"
#include "stridewise/oracle/query.hpp"
#include "stridewise/oracle/step.hpp"

namespace stridewise::oracle {

inline constexpr std::int64_t max_itemsize = 1024;

/// The maximum size of a base in bytes, which only `--wide` reaches.
inline constexpr std::int64_t max_base_bytes = (std::int64_t{1} << 32) + (std::int64_t{1} << 28);

/// The maximum number of elements that a reply lists.
inline constexpr std::int64_t max_listed_elements = std::int64_t{1} << 25;

/// The prime that the values of a case stay below. The largest is below 2^24, so float32 holds it.
constexpr std::int64_t get_modulus(std::int64_t itemsize) {
  return itemsize >= 4 ? 16777213 : itemsize == 1 ? 127 : 32749;
}

/// Applies `ops` to a row-major base whose element i holds `i % modulus`, then runs `query`.
struct Case {
  std::int64_t id = 1;
  std::int64_t itemsize = 4;
  std::int64_t modulus = get_modulus(itemsize);
  Dims shape = {};
  Chain ops = {};
  Query query = {};
  Chain source = {};                         ///< The second view, if the query has one.
  std::optional<Dims> index = std::nullopt;  ///< For `describe`: the index whose address to return.
  bool want_snippet = false;
  bool snippet_only = false;  ///< The case is known to crash or hang, so it need not be run.
};

/// "(2,3).permute(1,0)[::2]", as `stridewise explain` reads it.
STRIDEWISE_API std::string to_string(const Dims& base, const Chain& chain);

/// "copy (4)[1:] from (4)[:3], 4-byte items"
STRIDEWISE_API std::string to_string(const Case& test_case);

}  // namespace stridewise::oracle
