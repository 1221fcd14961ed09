/* DLPack in the C interface, under the conventions of stridewise.h. Works with DLPack's header from
 * version 0.6 on. */

#ifndef STRIDEWISE_DLPACK_H
#define STRIDEWISE_DLPACK_H

#include <dlpack/dlpack.h>
#include <stridewise.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A header from before DLPack 1.0, such as Debian 12's, lacks this part of the ABI. */
#ifndef DLPACK_FLAG_BITMASK_READ_ONLY
#define DLPACK_FLAG_BITMASK_READ_ONLY (UINT64_C(1) << 0)

typedef struct {
  uint32_t major, minor;
} DLPackVersion;

typedef struct DLManagedTensorVersioned {
  DLPackVersion version;
  void* manager_ctx;
  void (*deleter)(struct DLManagedTensorVersioned* self);
  uint64_t flags;
  DLTensor dl_tensor;
} DLManagedTensorVersioned;
#endif
#ifndef DLPACK_FLAG_BITMASK_IS_COPIED
#define DLPACK_FLAG_BITMASK_IS_COPIED (UINT64_C(1) << 1)
#endif
#ifndef DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED
#define DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED (UINT64_C(1) << 2)
#endif

#pragma GCC visibility push(default)

/* Points `result` to the DLTensor within `tensor`, if its version and flags allow reading, or also
 * writing. The functions below take that DLTensor. */
stridewise_status stridewise_dlpack_unwrap(const DLManagedTensorVersioned* tensor, bool for_writing,
                                           const DLTensor** result);

/* The layout of a tensor of any device and type, with its lowest address at 0. */
stridewise_status stridewise_dlpack_layout(const DLTensor* tensor, stridewise_layout* result);

/* The arguments of `stridewise_copy` for one side. It borrows the tensor's memory. */
typedef struct stridewise_host_tensor {
  void* buffer;
  size_t buffer_size;
  int64_t item_size;
  stridewise_layout layout;
} stridewise_host_tensor;

stridewise_status stridewise_from_dlpack(const DLTensor* tensor, stridewise_host_tensor* result);

/* A CPU tensor over `buffer`. The tensor's deleter calls `release(owner)`, unless `release` is
 * null. A failed call does not release `owner`. */
stridewise_status stridewise_to_dlpack(const void* buffer, size_t buffer_size,
                                       const stridewise_layout* layout, DLDataType type,
                                       bool is_read_only, void* owner, void (*release)(void* owner),
                                       DLManagedTensorVersioned** result);

/* Copies between two CPU tensors of one type and shape. */
stridewise_status stridewise_dlpack_copy(const DLTensor* destination, const DLTensor* source,
                                         unsigned threads);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
