#include "tests/allocation/allocator.hpp"

#include <cstdlib>
#include <new>

void* operator new(std::size_t size, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  ++stridewise::allocation_count;
  void* memory = nullptr;
  if (stridewise::ScopedAllocationFailure::is_active) return nullptr;
  return posix_memalign(&memory, static_cast<std::size_t>(alignment), size) == 0 ? memory : nullptr;
}

void* operator new(std::size_t size, const std::nothrow_t& tag) noexcept {
  return operator new(size, std::align_val_t{alignof(std::max_align_t)}, tag);
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
