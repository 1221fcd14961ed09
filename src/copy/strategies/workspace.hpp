#pragma once

// Memory for a strategy's tables and buffers, which are too large for a 64 KiB thread stack.

#include <atomic>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace stridewise::copy_internal {

/// Holds one of a fixed number of static blocks, so that a copy does not allocate. Only when all
/// are in use does it allocate another.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// False if that allocation failed.
  bool is_valid() const { return block_ != nullptr; }

  /// Replaces the workspace's content with a T.
  template <class T, class... Arguments>
  T& emplace(Arguments&&... arguments) {
    static_assert(sizeof(T) <= sizeof(Block::bytes) && alignof(T) <= alignof(Block) &&
                  std::is_trivially_destructible_v<T>);
    return *new (block_->bytes) T(std::forward<Arguments>(arguments)...);
  }

  static constexpr std::size_t static_block_count = 64;

 private:
  struct alignas(64) Block {
    std::byte bytes[104 << 10];
    std::atomic_flag is_in_use;
  };

  static Block static_blocks_[static_block_count];

  Block* block_ = nullptr;
  bool is_on_heap_ = false;
};

}  // namespace stridewise::copy_internal
