#pragma once

// The laws of KV caches, shared by RapidCheck and the fuzzer. Each tests the optimized code against
// the reference and the result against its definition, and returns false if both reject the
// arguments.

#include "properties/harness/check.hpp"

namespace stridewise::properties::kv_cache {

/// Layers are valid exactly when there is at least one, and all have the same shape, rank 2 or more
/// and descending strides; they have a format when each has the same one. An error names an invalid
/// layer.
bool check_layer_validation(ChoiceSource& choices);

/// `kv_layout` is dense, is recognised as what it is, and stays so when its axes are permuted.
bool check_format_detection(ChoiceSource& choices);

/// A shard is the range of whole heads assigned to its worker.
bool check_shard_heads(ChoiceSource& choices);

/// Every element keeps its bytes, also within one buffer, and an error writes nothing.
bool check_conversion(ChoiceSource& choices);

}  // namespace stridewise::properties::kv_cache
