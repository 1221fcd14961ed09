#include "properties/harness/law.hpp"
#include "properties/kv_cache/checks.hpp"

namespace stridewise::properties::kv_cache {
namespace {

TEST(KvCache, ValidatesEachLayer) { for_all(check_layer_validation); }
TEST(KvCache, DetectsTheFormat) { for_all(check_format_detection); }
TEST(KvCache, ShardsCoverTheHeads) { for_all(check_shard_heads); }
TEST(KvCache, ConversionKeepsEveryElement) { for_all(check_conversion); }

}  // namespace
}  // namespace stridewise::properties::kv_cache
