#include "stridewise/dlpack.hpp"

#include "c_api/marshalling.hpp"

using namespace stridewise;
using namespace stridewise::c_api;

namespace {

/// Calls `release(owner)` when destroyed, if `release` has been set.
struct OwnerHandle {
  ~OwnerHandle() {
    if (release != nullptr) release(owner);
  }

  void* owner = nullptr;
  void (*release)(void*) = nullptr;
};

}  // namespace

stridewise_status stridewise_dlpack_unwrap(const DLManagedTensorVersioned* tensor, bool for_writing,
                                           const DLTensor** result) {
  return call_and_store_result(result, [&] {
    return unwrap_dlpack(require_non_null(tensor, "tensor"),
                         for_writing ? Access::write : Access::read);
  });
}

stridewise_status stridewise_dlpack_layout(const DLTensor* tensor, stridewise_layout* result) {
  return call_and_store_result(result,
                               [&] { return layout_of(require_non_null(tensor, "tensor")); });
}

stridewise_status stridewise_from_dlpack(const DLTensor* tensor, stridewise_host_tensor* result) {
  return call_and_store_result(result, [&] {
    return from_dlpack(require_non_null(tensor, "tensor")).transform([](const HostTensor& host) {
      stridewise_host_tensor converted = {
          host.buffer.data(), host.buffer.size(), host.item_size, {}};
      write_result(host.layout, &converted.layout);
      return converted;
    });
  });
}

stridewise_status stridewise_to_dlpack(const void* buffer, size_t buffer_size,
                                       const stridewise_layout* layout, DLDataType type,
                                       bool is_read_only, void* owner, void (*release)(void* owner),
                                       DLManagedTensorVersioned** result) {
  return call_and_store_result(result, [&] {
    const auto bytes =
        make_span(static_cast<std::byte*>(const_cast<void*>(buffer)), buffer_size, "buffer");
    const auto handle = std::make_shared<OwnerHandle>();
    Result<VersionedDLPackTensor> tensor =
        is_read_only ? to_dlpack_read_only(bytes, read_layout(layout), type, handle)
                     : to_dlpack_versioned(bytes, read_layout(layout), type, handle);
    return tensor.transform([&](VersionedDLPackTensor& exported) {
      handle->owner = owner;
      handle->release = release;
      return exported.release();
    });
  });
}

stridewise_status stridewise_dlpack_copy(const DLTensor* destination, const DLTensor* source,
                                         unsigned threads) {
  return call_and_get_status([&] {
    return copy(require_non_null(destination, "destination"), require_non_null(source, "source"),
                {threads});
  });
}
