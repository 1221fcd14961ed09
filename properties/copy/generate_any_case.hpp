#pragma once

#include "properties/copy/copy_case.hpp"
#include "properties/harness/generators.hpp"
#include "stridewise/oracle/generate.hpp"

namespace stridewise::properties {

/// Two arbitrary layouts, occasionally with invalid arguments: a bad item size, different shapes,
/// buffers that are too small, or a destination with self-overlap.
inline CopyCase generate_any_case(oracle::ChoiceSource& choices) {
  const auto scale = choices.next_bool(4) ? oracle::Scale::any : oracle::Scale::small;
  const auto make_layout = [&](const Dims& extents) {
    return as<Layout>(oracle::generate_layout(choices, extents, scale));
  };
  CopyCase test_case;
  const Dims extents = oracle::generate_extents(choices, scale);
  test_case.destination = make_layout(extents);
  test_case.source =
      make_layout(choices.next_bool(32) ? oracle::generate_extents(choices, scale) : extents);
  test_case.item_size =
      choices.next_bool(32) ? oracle::generate_edge_value(choices) : choices.next_in_range(1, 17);
  test_case.destination_missing_bytes = choices.next_bool(32) ? 1 : 0;
  test_case.source_missing_bytes = choices.next_bool(32) ? 1 : 0;
  generate_run_options(choices, test_case);
  test_case.shares_buffer = choices.next_bool(2);
  return test_case;
}

}  // namespace stridewise::properties
