#include "copy/strategies/workspace.hpp"

#include <sched.h>

namespace stridewise::copy_internal {

// A block's pages cost no memory until a copy touches them.
constinit Workspace::Block Workspace::static_blocks_[] = {};

Workspace::Workspace() {
  // The block that this CPU used last is likely to be in its cache.
  const auto first_index = static_cast<std::size_t>(sched_getcpu());
  for (std::size_t i = 0; i < static_block_count; ++i) {
    block_ = &static_blocks_[(first_index + i) % static_block_count];
    if (!block_->is_in_use.test_and_set(std::memory_order_acquire)) return;
  }
  block_ = new (std::nothrow) Block;
  is_on_heap_ = true;
}

Workspace::~Workspace() {
  if (is_on_heap_) {
    delete block_;
  } else {
    block_->is_in_use.clear(std::memory_order_release);
  }
}

}  // namespace stridewise::copy_internal
