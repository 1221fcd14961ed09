#pragma once

#include <cstddef>
#include <span>

namespace stridewise::properties {

/// Zeroed pages between two guard regions of the same size, so that an out-of-bounds access
/// crashes. A page uses no memory until it is touched.
class GuardedMemory {
 public:
  explicit GuardedMemory(std::size_t min_size);
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory();

  static std::size_t get_page_size();

  std::span<std::byte> bytes() const { return bytes_; }
  void protect_page(std::size_t page);

 private:
  std::span<std::byte> bytes_;
};

}  // namespace stridewise::properties
