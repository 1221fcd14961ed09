#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace stridewise::oracle {

/// Encodes values as items. Every byte depends on the value, so a partial copy is detected.
struct ElementCodec {
  std::size_t size;
  std::int64_t modulus;
  bool floating;  ///< A float or a double holds its value as a number.

  void encode(std::int64_t value, std::byte* item) const;

  /// Item i gets `i % modulus`.
  void fill(std::span<std::byte> items) const;

  /// Returns -1 for an item that holds no value.
  std::vector<std::int64_t> decode(std::span<const std::byte> items) const;
};

/// Unlike `std::bad_alloc`, it is not counted as a rejection by the library.
struct AllocationError {
  std::size_t bytes;
};

/// A buffer between guard bytes, which detect an out-of-bounds write.
class GuardedBuffer {
 public:
  /// Without guards, it ends exactly where a sanitizer expects. Throws `AllocationError`.
  GuardedBuffer(std::size_t size, bool guarded);

  std::span<std::byte> bytes() const { return {memory_.get() + guard_, size_}; }
  bool guards_are_intact() const;

 private:
  struct Free {
    void operator()(std::byte* memory) const { std::free(memory); }
  };

  std::size_t size_;
  std::size_t guard_;
  std::unique_ptr<std::byte, Free> memory_;
};

}  // namespace stridewise::oracle
