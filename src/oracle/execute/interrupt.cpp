#include "stridewise/oracle/interrupt.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace stridewise::oracle {

Interrupt::Interrupt() : descriptor_(eventfd(0, EFD_CLOEXEC)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
}

Interrupt::~Interrupt() { close(descriptor_); }

void Interrupt::request() {
  is_requested_ = true;
  eventfd_write(descriptor_, 1);
}

}  // namespace stridewise::oracle
