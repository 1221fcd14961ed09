#include "oracle/views/capabilities.hpp"

#include <algorithm>
#include <format>
#include <limits>

#include "core/join.hpp"
#include "generate/step_fields.hpp"
#include "oracle/text/text.hpp"
#include "stridewise/oracle/input_error.hpp"

namespace stridewise::oracle {
namespace {

constexpr std::int64_t default_itemsize = 4;

InputError make_unknown_name_error(std::string_view field, std::string_view name,
                                   const auto& known) {
  return InputError(std::format("\"{}\" has the unknown name {}; the names are {}", field,
                                quote(name), join(known, ", ")));
}

void mark_ops(Capabilities& capabilities, std::string_view field,
              const std::vector<std::string>& names, bool Capabilities::OpConfig::* flag) {
  for (const std::string& name : names) {
    const auto kind = find_step_kind(normalize_name(name));
    if (!kind) throw make_unknown_name_error(field, name, step_names);
    capabilities.ops[*kind].*flag = true;
  }
}

/// Excludes each feature everywhere, or in the operation or query named before a dot.
void exclude_features(Capabilities& capabilities, std::string_view field,
                      const std::vector<std::string>& names, FeatureSet allowed) {
  for (const std::string& written : names) {
    const std::string name = normalize_name(written);
    const std::size_t dot = name.find('.');
    const auto feature = find_feature(dot == std::string::npos ? name : name.substr(dot + 1));
    if (!feature || !allowed.has(*feature))
      throw make_unknown_name_error(field, written, get_feature_names(allowed));
    if (dot == std::string::npos) {
      capabilities.excluded_base_features.add(*feature);
      for (auto& op : capabilities.ops) op.excluded_features.add(*feature);
      for (auto& query : capabilities.queries) query.excluded_features.add(*feature);
    } else if (const auto kind = find_step_kind(name.substr(0, dot))) {
      capabilities.ops[*kind].excluded_features.add(*feature);
    } else if (const auto query = find_query(name.substr(0, dot))) {
      capabilities.queries[query->index()].excluded_features.add(*feature);
    } else {
      throw make_unknown_name_error(field, name.substr(0, dot), step_names);
    }
  }
}

void set_queries(Capabilities& capabilities, const Dialect& dialect) {
  for (const std::string& name : dialect.asks) {
    const auto query = find_query(normalize_name(name));
    if (!query) throw make_unknown_name_error("asks", name, query_names);
    if (!dialect.layout_only || is<queries::Describe>(*query)) {
      capabilities.queries[query->index()].is_supported = true;
    }
  }
  if (std::ranges::none_of(capabilities.queries, &Capabilities::QueryConfig::is_supported)) {
    throw InputError(dialect.layout_only ? "\"asks\" must list describe under \"layout_only\""
                                         : "\"asks\" is empty, so nothing can be checked");
  }
}

void set_numeric_limits(Capabilities& capabilities, const Dialect& dialect) {
  for (const std::int64_t size : dialect.itemsizes) {
    if (size < 1 || size > max_itemsize) {
      throw InputError(std::format("\"itemsizes\" has {}, outside 1 to {}", size, max_itemsize));
    }
    if (std::ranges::count(capabilities.itemsizes, size) == 0)
      capabilities.itemsizes.push_back(size);
  }
  if (capabilities.itemsizes.empty()) {
    if (!dialect.layout_only) throw InputError("\"itemsizes\" is missing or empty");
    capabilities.itemsizes = {default_itemsize};
  }
  std::ranges::sort(capabilities.itemsizes, {},
                    [](std::int64_t size) { return size == default_itemsize ? 0 : size; });

  if (!dialect.ranks) capabilities.ranks.set();
  for (const std::int64_t rank : dialect.ranks.value_or(std::vector<std::int64_t>())) {
    if (rank < 0) throw InputError(std::format("\"ranks\" has {}, which is negative", rank));
    if (static_cast<std::size_t>(rank) <= max_rank) capabilities.ranks.set(rank);
  }
  if (capabilities.ranks.none()) throw InputError("\"ranks\" has no rank from 0 to 64");

  if (dialect.max_argument.value_or(1) < 1) throw InputError("\"max_argument\" is below 1");
  capabilities.max_argument =
      dialect.max_argument ? *dialect.max_argument : std::numeric_limits<std::uint64_t>::max();
}

}  // namespace

Capabilities Capabilities::of(const Dialect& dialect) {
  Capabilities capabilities;
  try {
    mark_ops(capabilities, "ops", dialect.ops, &OpConfig::is_supported);
    mark_ops(capabilities, "copies", dialect.copies, &OpConfig::copies);
    mark_ops(capabilities, "read_only", dialect.read_only, &OpConfig::read_only);
    exclude_features(capabilities, "lacks", dialect.lacks,
                     FeatureSet::between(Feature::steps, Feature::checks));
    exclude_features(capabilities, "lenient", dialect.lenient,
                     FeatureSet::between(Feature::squeeze_any_extent, Feature::needs_copy));
    set_queries(capabilities, dialect);
    set_numeric_limits(capabilities, dialect);
  } catch (const InputError& error) {
    throw InputError(std::format("in the dialect, {}", error.what()));
  }
  capabilities.ops[kind_of<op::Reshape>].copies = true;
  for (std::size_t kind = 0; kind < step_kind_count; ++kind) {
    capabilities.ops[kind].excluded_features.add(Feature::needs_copy,
                                                 capabilities.ops[kind].copies);
    if (capabilities.ops[kind].is_supported) capabilities.kinds.push_back(kind);
  }
  capabilities.layout_only = dialect.layout_only;
  capabilities.lazy = dialect.lazy;
  return capabilities;
}

Capabilities Capabilities::select(const std::vector<std::string>& op_names,
                                  const std::vector<std::string>& selected_query_names) const {
  const auto keep_only = [](auto& configs, std::string_view option, const auto& all_names,
                            const std::vector<std::string>& names) {
    const auto declared = configs;
    for (auto& config : configs) config.is_supported &= names.empty();
    for (const std::string& name : names) {
      const auto index = find_name(all_names, normalize_name(name));
      if (!index) throw make_unknown_name_error(option, name, all_names);
      if (!declared[*index].is_supported)
        throw InputError(
            std::format("\"{}\" has {}, which the subject does not support", option, quote(name)));
      configs[*index].is_supported = true;
    }
  };
  Capabilities selected = *this;
  keep_only(selected.ops, "--ops", step_names, op_names);
  keep_only(selected.queries, "--asks", query_names, selected_query_names);
  std::erase_if(selected.kinds, [&](std::size_t kind) { return !selected.ops[kind].is_supported; });
  return selected;
}

const Capabilities& Capabilities::full() {
  static const Capabilities capabilities = of(get_full_dialect());
  return capabilities;
}

}  // namespace stridewise::oracle
