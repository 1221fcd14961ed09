#pragma once

// To and from DLPack's tensors. Works with its header from version 0.6 on; only this file and
// stridewise/dlpack.h need that.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "stridewise/copy.hpp"
#include "stridewise/dlpack.h"
#include "stridewise/export.hpp"
#include "stridewise/layout.hpp"

namespace stridewise {

enum class Access { read, write };

/// The DLTensor within `tensor`. Rejects an unknown major version and padded sub-byte types. For
/// `Access::write` it also rejects a read-only tensor, and one that its producer has copied.
STRIDEWISE_API Result<const DLTensor*> unwrap_dlpack(const DLManagedTensorVersioned& tensor,
                                                     Access access);

/// The layout of a tensor of any device and type, with its lowest address at 0. Null strides mean
/// row-major.
STRIDEWISE_API Result<Layout> layout_of(const DLTensor& tensor);
STRIDEWISE_API Result<Layout> layout_of(const DLManagedTensorVersioned& tensor);

/// The arguments of `copy` for one tensor. It borrows the tensor's memory.
template <class Byte>
struct BasicHostTensor {
  std::span<Byte> buffer;  ///< From the lowest byte of any element to the highest.
  Layout layout;
  std::int64_t item_size = 1;  ///< All lanes together.
};

using HostTensor = BasicHostTensor<std::byte>;
using ConstHostTensor = BasicHostTensor<const std::byte>;

/// Rejects non-host memory, and item types whose size is not a whole number of bytes.
STRIDEWISE_API Result<HostTensor> from_dlpack(const DLTensor& tensor);
/// The same after `unwrap_dlpack`, for writing and for reading.
STRIDEWISE_API Result<HostTensor> from_dlpack(const DLManagedTensorVersioned& tensor);
STRIDEWISE_API Result<ConstHostTensor> from_dlpack_read_only(
    const DLManagedTensorVersioned& tensor);

struct DLPackDeleter {
  void operator()(auto* tensor) const {
    if (tensor->deleter != nullptr) tensor->deleter(tensor);
  }
};

/// Call `release()` to hand the tensor to a consumer.
using DLPackTensor = std::unique_ptr<DLManagedTensor, DLPackDeleter>;
using VersionedDLPackTensor = std::unique_ptr<DLManagedTensorVersioned, DLPackDeleter>;

/// A CPU tensor over `buffer`. It has its own shape and strides, and keeps `owner` until deleted.
STRIDEWISE_API Result<DLPackTensor> to_dlpack(std::span<std::byte> buffer, const Layout& layout,
                                              DLDataType type,
                                              std::shared_ptr<void> owner = nullptr);
STRIDEWISE_API Result<VersionedDLPackTensor> to_dlpack_versioned(
    std::span<std::byte> buffer, const Layout& layout, DLDataType type,
    std::shared_ptr<const void> owner = nullptr);
/// A versioned tensor with the read-only flag.
STRIDEWISE_API Result<VersionedDLPackTensor> to_dlpack_read_only(
    std::span<const std::byte> buffer, const Layout& layout, DLDataType type,
    std::shared_ptr<const void> owner = nullptr);

/// Copies between two CPU tensors of one type and shape.
STRIDEWISE_API Result<void> copy(const DLTensor& destination, const DLTensor& source,
                                 CopyOptions options = {});
STRIDEWISE_API Result<void> copy(const DLManagedTensorVersioned& destination,
                                 const DLManagedTensorVersioned& source, CopyOptions options = {});

}  // namespace stridewise
