#include "properties/copy/guarded_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace stridewise::properties {
namespace {

void check_call(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

}  // namespace

GuardedMemory::GuardedMemory(std::size_t min_size) {
  const std::size_t size = (min_size / get_page_size() + 1) * get_page_size();
  void* all =
      mmap(nullptr, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  check_call(all != MAP_FAILED, "mmap");
  bytes_ = {static_cast<std::byte*>(all) + size, size};
  check_call(mprotect(bytes_.data(), size, PROT_READ | PROT_WRITE) == 0, "mprotect");
}

GuardedMemory::~GuardedMemory() { munmap(bytes_.data() - bytes_.size(), 3 * bytes_.size()); }

std::size_t GuardedMemory::get_page_size() { return sysconf(_SC_PAGESIZE); }

void GuardedMemory::protect_page(std::size_t page) {
  check_call(mprotect(&bytes_[page * get_page_size()], get_page_size(), PROT_NONE) == 0,
             "mprotect");
}

}  // namespace stridewise::properties
