// KV caches: validation, formats, shards and conversion.

#include "fuzz/harness/target.hpp"
#include "properties/kv_cache/checks.hpp"

namespace stridewise::fuzz {
namespace {

bool check(ChoiceSource& choices) {
  using namespace properties::kv_cache;
  return choices.pick({check_conversion, check_layer_validation, check_format_detection,
                       check_shard_heads})(choices);
}

const Target target("kv_cache", check);

}  // namespace
}  // namespace stridewise::fuzz
