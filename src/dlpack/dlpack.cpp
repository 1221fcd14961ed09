#include "stridewise/dlpack.hpp"

#include <format>

#include "core/errors.hpp"
#include "dlpack/device.hpp"
#include "layout/checks.hpp"

namespace stridewise {
namespace {

constexpr std::string_view dlpack_name = "DLPack";

Error make_dlpack_error(ErrorCode code, std::string_view message) {
  return {code, std::format("{}: {}", dlpack_name, message)};
}

std::string format_dtype(DLDataType type) {
  return std::format("(code {}, {} bits, {} lanes)", type.code, type.bits, type.lanes);
}

Result<std::int64_t> get_item_size(DLDataType type) {
  const int bits = type.bits * type.lanes;
  if (bits > 0 && bits % 8 == 0) return bits / 8;
  return make_dlpack_error(
      ErrorCode::bad_argument,
      std::format("an item of type {} is not a whole number of bytes", format_dtype(type)));
}

Result<void> check_on_host(const DLDevice& device) {
  if (is_host_memory(device)) return {};
  return make_dlpack_error(
      ErrorCode::bad_argument,
      std::format("the memory is on a device of type {}, not on the CPU", get_device_type(device)));
}

constexpr DLPackVersion implemented_version = {1, 1};

DLManagedTensorVersioned make_versioned_header(std::uint64_t flags) {
  return {implemented_version, nullptr, nullptr, flags, {}};
}

template <class Managed>
struct ExportedTensor {
  Managed managed;
  Dims extents;
  Dims strides;
  std::shared_ptr<const void> owner;
};

/// Completes `header`, which is a DLManagedTensor or a DLManagedTensorVersioned.
template <class Managed>
Result<std::unique_ptr<Managed, DLPackDeleter>> export_tensor(const Managed& header,
                                                              std::span<const std::byte> buffer,
                                                              const Layout& layout, DLDataType type,
                                                              std::shared_ptr<const void> owner) {
  const Result<std::int64_t> item_size = get_item_size(type);
  if (!item_size) return item_size.error();
  const Int128 size = Int128{layout.required_size()} * *item_size;
  if (!fits_int64(size))
    return errors::too_many_bytes(dlpack_name, layout.required_size(), *item_size);
  if (size > buffer.size()) {
    return make_dlpack_error(ErrorCode::out_of_bounds,
                             std::format("the layout needs {} bytes, but the buffer has {}",
                                         static_cast<std::int64_t>(size), buffer.size()));
  }

  auto* const exported =
      new ExportedTensor<Managed>{header, layout.extents(), {}, std::move(owner)};
  exported->managed.manager_ctx = exported;
  exported->managed.deleter = [](Managed* self) {
    delete static_cast<ExportedTensor<Managed>*>(self->manager_ctx);
  };
  std::unique_ptr<Managed, DLPackDeleter> tensor(&exported->managed);
  // Consumers validate and multiply even unused strides, so those are set to row-major values.
  set_row_major_strides(exported->extents, exported->strides);
  for (std::size_t axis = 0; axis < layout.rank() && !layout.is_empty(); ++axis) {
    if (layout.extents()[axis] > 1) exported->strides[axis] = layout.strides()[axis];
  }
  // The offset is added to `data` and `byte_offset` is 0, as the major array libraries do.
  tensor->dl_tensor = {.data = layout.is_empty()
                                   ? nullptr
                                   : const_cast<std::byte*>(&buffer[layout.offset() * *item_size]),
                       .device = {kDLCPU, 0},
                       .ndim = static_cast<std::int32_t>(layout.rank()),
                       .dtype = type,
                       .shape = exported->extents.data(),
                       .strides = exported->strides.data(),
                       .byte_offset = 0};
  return tensor;
}

}  // namespace

Result<const DLTensor*> unwrap_dlpack(const DLManagedTensorVersioned& tensor, Access access) {
  // Under another major version, the fields after `deleter` may lie elsewhere.
  if (tensor.version.major != implemented_version.major) {
    return make_dlpack_error(
        ErrorCode::bad_argument,
        std::format("the tensor has version {}.{}, but only major version {} is supported",
                    tensor.version.major, tensor.version.minor, implemented_version.major));
  }
  const auto has_flag = [&](std::uint64_t mask) { return (tensor.flags & mask) != 0; };
  if (has_flag(DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED) &&
      tensor.dl_tensor.dtype.bits % 8 != 0) {
    return make_dlpack_error(ErrorCode::bad_argument,
                             std::format("the padded sub-byte type {} is not supported",
                                         format_dtype(tensor.dl_tensor.dtype)));
  }
  if (access == Access::write && has_flag(DLPACK_FLAG_BITMASK_READ_ONLY)) {
    return make_dlpack_error(ErrorCode::bad_argument, "the tensor is read-only");
  }
  if (access == Access::write && has_flag(DLPACK_FLAG_BITMASK_IS_COPIED)) {
    return make_dlpack_error(
        ErrorCode::bad_argument,
        "the producer exported a copy (IS_COPIED), so a write would not reach its array");
  }
  return &tensor.dl_tensor;
}

Result<Layout> layout_of(const DLManagedTensorVersioned& tensor) {
  const Result<const DLTensor*> unwrapped = unwrap_dlpack(tensor, Access::read);
  if (!unwrapped) return unwrapped.error();
  return layout_of(**unwrapped);
}

Result<Layout> layout_of(const DLTensor& tensor) {
  if (tensor.ndim < 0) {
    return make_dlpack_error(ErrorCode::bad_rank,
                             std::format("ndim ({}) is negative", tensor.ndim));
  }
  const auto rank = static_cast<std::size_t>(tensor.ndim);
  if (rank > max_rank) return errors::too_many_axes(dlpack_name, rank);
  if (rank > 0 && tensor.shape == nullptr) {
    return make_dlpack_error(ErrorCode::bad_argument,
                             std::format("shape is a null pointer, but ndim is {}", rank));
  }
  const Dims extents = std::span(tensor.shape, rank);
  if (tensor.strides == nullptr) return Layout::row_major(extents);
  return Layout::of(extents, order::Strides{std::span(tensor.strides, rank)});
}

Result<HostTensor> from_dlpack(const DLTensor& tensor) {
  Result<Layout> layout = layout_of(tensor);
  if (!layout) return layout.error();
  if (const Result<void> host = check_on_host(tensor.device); !host) return host.error();
  const Result<std::int64_t> item_size = get_item_size(tensor.dtype);
  if (!item_size) return item_size.error();
  if (layout->is_empty()) return HostTensor{{}, std::move(*layout), *item_size};

  if (tensor.data == nullptr) {
    return make_dlpack_error(
        ErrorCode::bad_argument,
        std::format("data is a null pointer, but the shape {} is not empty", layout->shape()));
  }
  const Int128 size = Int128{layout->required_size()} * *item_size;
  if (!fits_int64(size))
    return errors::too_many_bytes(dlpack_name, layout->required_size(), *item_size);
  // With negative strides the lowest byte may lie before `data`.
  const Int128 shift = Int128{tensor.byte_offset} - Int128{layout->offset()} * *item_size;
  const Int128 lowest = reinterpret_cast<std::uintptr_t>(tensor.data) + shift;
  if (lowest <= 0 || lowest + size > UINTPTR_MAX || !fits_int64(shift)) {
    return make_dlpack_error(
        ErrorCode::out_of_bounds,
        std::format("data ({}) and byte_offset ({}) put {} outside the address space", tensor.data,
                    tensor.byte_offset, *layout));
  }
  std::byte* const first = static_cast<std::byte*>(tensor.data) + static_cast<std::int64_t>(shift);
  return HostTensor{{first, static_cast<std::size_t>(size)}, std::move(*layout), *item_size};
}

Result<HostTensor> from_dlpack(const DLManagedTensorVersioned& tensor) {
  const Result<const DLTensor*> unwrapped = unwrap_dlpack(tensor, Access::write);
  if (!unwrapped) return unwrapped.error();
  return from_dlpack(**unwrapped);
}

Result<ConstHostTensor> from_dlpack_read_only(const DLManagedTensorVersioned& tensor) {
  const Result<const DLTensor*> unwrapped = unwrap_dlpack(tensor, Access::read);
  if (!unwrapped) return unwrapped.error();
  return from_dlpack(**unwrapped).transform([](HostTensor&& host) {
    return ConstHostTensor{host.buffer, std::move(host.layout), host.item_size};
  });
}

Result<DLPackTensor> to_dlpack(std::span<std::byte> buffer, const Layout& layout, DLDataType type,
                               std::shared_ptr<void> owner) {
  return export_tensor(DLManagedTensor{}, buffer, layout, type, std::move(owner));
}

Result<VersionedDLPackTensor> to_dlpack_versioned(std::span<std::byte> buffer, const Layout& layout,
                                                  DLDataType type,
                                                  std::shared_ptr<const void> owner) {
  return export_tensor(make_versioned_header(0), buffer, layout, type, std::move(owner));
}

Result<VersionedDLPackTensor> to_dlpack_read_only(std::span<const std::byte> buffer,
                                                  const Layout& layout, DLDataType type,
                                                  std::shared_ptr<const void> owner) {
  return export_tensor(make_versioned_header(DLPACK_FLAG_BITMASK_READ_ONLY), buffer, layout, type,
                       std::move(owner));
}

Result<void> copy(const DLTensor& destination, const DLTensor& source, CopyOptions options) {
  const Result<HostTensor> to = from_dlpack(destination);
  if (!to) return to.error();
  const Result<HostTensor> from = from_dlpack(source);
  if (!from) return from.error();
  const DLDataType a = destination.dtype;
  const DLDataType b = source.dtype;
  if (a.code != b.code || a.bits != b.bits || a.lanes != b.lanes) {
    return make_dlpack_error(ErrorCode::bad_argument,
                             std::format("the destination has type {}, but the source {}",
                                         format_dtype(a), format_dtype(b)));
  }
  return copy(to->buffer, to->layout, from->buffer, from->layout, to->item_size, options);
}

Result<void> copy(const DLManagedTensorVersioned& destination,
                  const DLManagedTensorVersioned& source, CopyOptions options) {
  const Result<const DLTensor*> to = unwrap_dlpack(destination, Access::write);
  if (!to) return to.error();
  const Result<const DLTensor*> from = unwrap_dlpack(source, Access::read);
  if (!from) return from.error();
  return copy(**to, **from, options);
}

}  // namespace stridewise
