#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stridewise/export.hpp"

namespace stridewise::oracle {

/// An adapter's greeting: what its library supports, and where it differs by design.
/// docs/protocol.md gives the meaning of each field and name.
struct Dialect {
  std::string library = {};
  std::string version = {};
  std::vector<std::string> ops = {};
  std::vector<std::string> asks = {};
  std::vector<std::int64_t> itemsizes = {};
  std::vector<std::string> lacks = {};
  std::vector<std::string> lenient = {};
  std::vector<std::string> copies = {};
  std::vector<std::string> read_only = {};
  std::optional<std::vector<std::int64_t>> ranks = std::nullopt;
  std::optional<std::int64_t> max_argument = std::nullopt;
  bool layout_only = false;
  bool lazy = false;
};

/// Every operation and query, on items of 1, 2, 4 and 8 bytes.
STRIDEWISE_API Dialect get_full_dialect();

}  // namespace stridewise::oracle
