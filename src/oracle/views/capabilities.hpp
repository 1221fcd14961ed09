#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "oracle/views/features.hpp"
#include "stridewise/oracle/dialect.hpp"

namespace stridewise::oracle {

/// The maximum element count of a view that is copied or listed in a check, and of an ordinary
/// base.
inline constexpr std::int64_t max_checked_elements = std::int64_t{1} << 18;

/// A dialect whose names are checked and looked up.
struct Capabilities {
  struct OpConfig {
    bool is_supported = false;
    bool copies = false;
    bool read_only = false;
    FeatureSet excluded_features;
  };
  struct QueryConfig {
    bool is_supported = false;
    FeatureSet excluded_features;
  };

  /// Throws InputError, as `select` does.
  static Capabilities of(const Dialect& dialect);

  /// With only the named operations and queries. An empty list keeps all.
  Capabilities select(const std::vector<std::string>& op_names,
                      const std::vector<std::string>& selected_query_names) const;

  /// The capabilities of a library that supports everything.
  static const Capabilities& full();

  const QueryConfig& get_query_config(Query query) const { return queries[query.index()]; }
  bool has(Query query) const { return get_query_config(query).is_supported; }
  bool supports_rank(std::size_t rank) const { return rank <= max_rank && ranks[rank]; }

  std::array<OpConfig, step_kind_count> ops;
  std::array<QueryConfig, all_queries.size()> queries;
  FeatureSet excluded_base_features;
  std::vector<std::size_t> kinds;       ///< Of the listed operations.
  std::vector<std::int64_t> itemsizes;  ///< 4 first, then ascending.
  std::bitset<max_rank + 1> ranks;
  std::uint64_t max_argument = 0;
  bool layout_only = false;
  bool lazy = false;
  bool wide = false;
};

}  // namespace stridewise::oracle
