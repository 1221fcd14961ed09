#pragma once

#include <atomic>

#include "stridewise/export.hpp"

namespace stridewise::oracle {

/// A request to end a check early.
class STRIDEWISE_API Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  /// Safe in a signal handler.
  void request();
  bool is_requested() const { return is_requested_; }
  /// A file descriptor that becomes readable on `request()`.
  int get_descriptor() const { return descriptor_; }

 private:
  std::atomic<bool> is_requested_ = false;
  int descriptor_;
};

/// Thrown by code that notices the request, and caught by `check`.
struct STRIDEWISE_API Interrupted {};

}  // namespace stridewise::oracle
