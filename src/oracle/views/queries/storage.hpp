#pragma once

// What the queries that write share.

#include <algorithm>
#include <format>
#include <vector>

#include "oracle/views/queries/semantics.hpp"

namespace stridewise::oracle {

/// Sets the view's offsets, and finds whether it overlaps itself or `evaluated.source_offsets`.
inline InputResult<void> evaluate_destination(EvaluatedCase& evaluated, std::int64_t max_count) {
  const std::int64_t storage_size = evaluated.view.states()[0].layout.element_count();
  if (auto listable = check_element_count("the base", storage_size, max_count); !listable)
    return listable;
  evaluated.offsets = evaluated.view.get_base_offsets();
  std::vector<bool> is_written(storage_size);
  for (const std::int64_t offset : evaluated.offsets) {
    if (is_written[offset]) {
      evaluated.error = {ErrorCode::self_overlap,
                         std::format("the view reaches address {} twice", offset)};
      return {};
    }
    is_written[offset] = true;
  }
  evaluated.has_overlap = std::ranges::any_of(
      evaluated.source_offsets, [&](std::int64_t offset) { return is_written[offset]; });
  evaluated.features.add(Feature::overlapping_copy, evaluated.has_overlap);
  return {};
}

/// The base after element i of the view is set to `get_value(i)`.
std::vector<std::int64_t> compute_storage(const EvaluatedCase& evaluated, auto get_value) {
  std::vector<std::int64_t> storage(evaluated.view.states()[0].layout.element_count());
  std::int64_t next = 0;
  for (std::int64_t& value : storage) {
    value = next;
    if (++next == evaluated.test_case.modulus) next = 0;
  }
  for (std::size_t i = 0; i < evaluated.offsets.size(); ++i)
    storage[evaluated.offsets[i]] = get_value(i);
  return storage;
}

}  // namespace stridewise::oracle
