#pragma once

// Files of known failures or of cases. The functions throw InputError.

#include <functional>
#include <generator>
#include <iosfwd>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "stridewise/oracle/known.hpp"

namespace stridewise::oracle {

struct JsonEntry {
  std::int64_t line_number;
  const nlohmann::json& object;
};

/// The object on each line, one at a time. A bare signature becomes {"signature": ...}, and a JSON
/// report gives its findings. An error starts with `name`, unless that is empty, and the line.
std::generator<JsonEntry> read_json_entries(std::istream& input, std::string name);

/// `validate` throws InputError for an entry that the check cannot read.
std::vector<KnownFailure> read_known_entries(
    std::istream& input, const std::string& name,
    const std::function<void(const KnownFailure&)>& validate);

nlohmann::ordered_json to_json_object(const KnownFailure& entry);

}  // namespace stridewise::oracle
