#pragma once

#include <dlpack/dlpack.h>

#include <cstdint>
#include <cstring>

namespace stridewise {

/// An integer, because a newer producer may name a device that this header's enumeration lacks.
inline std::int32_t get_device_type(const DLDevice& device) {
  std::int32_t type = 0;
  std::memcpy(&type, &device.device_type, sizeof type);
  return type;
}

inline bool is_host_memory(const DLDevice& device) {
  const std::int32_t type = get_device_type(device);
  return type == kDLCPU || type == kDLCUDAHost || type == kDLROCMHost;
}

}  // namespace stridewise
