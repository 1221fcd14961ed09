// DLPack: every tensor is either rejected, or imported with each element at the address that the
// specification gives it; and exporting the import gives the same tensor.

#include "stridewise/dlpack.hpp"

#include <cstring>

#include "fuzz/harness/target.hpp"
#include "properties/harness/agreement.hpp"
#include "stridewise/oracle/generate.hpp"

namespace stridewise::fuzz {
namespace {

using model::Int128;
using oracle::Scale;

Int128 pointer_to_int128(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

Int128 get_element_address(const DLTensor& tensor, const Dims& index) {
  Int128 distance = 0;
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    distance = tensor.strides == nullptr ? distance * tensor.shape[axis] + index[axis]
                                         : distance + Int128{tensor.strides[axis]} * index[axis];
  }
  return pointer_to_int128(tensor.data) + tensor.byte_offset +
         distance * (tensor.dtype.bits * tensor.dtype.lanes / 8);
}

bool check(ChoiceSource& choices) {
  const Scale scale = choices.pick({Scale::small, Scale::small, Scale::any});
  const reference::Layout generated = oracle::generate_layout(choices, scale);
  Dims shape = generated.extents();
  Dims strides = generated.strides();
  if (!shape.empty() && choices.next_bool(8)) {
    Dims& invalidated = choices.next_bool(2) ? shape : strides;
    const std::size_t axis = choices.next_index(invalidated.size());
    invalidated[axis] = oracle::generate_edge_value(choices);
  }
  static std::byte memory[1];  // Nothing reads or writes it.
  DLTensor tensor = {
      .data = choices.next_bool(32) ? nullptr : memory,
      .device = {},
      .ndim = choices.next_bool(32) ? choices.pick({-1, 65, INT32_MAX})
                                    : static_cast<int>(shape.size()),
      .dtype = {choices.pick<std::uint8_t>({kDLInt, kDLFloat, 200}),
                choices.pick<std::uint8_t>({32, 8, 16, 64, 24, 128, 8, 4, 1, 0}),
                choices.pick<std::uint16_t>({1, 1, 1, 1, 2, 3, 8, 65535})},
      .shape = choices.next_bool(32) ? nullptr : shape.data(),
      .strides = choices.next_bool(8) ? nullptr : strides.data(),
      .byte_offset = choices.next_bool(16)
                         ? static_cast<std::uint64_t>(oracle::generate_edge_value(choices))
                         : choices.next_uint(9)};
  const auto device =
      static_cast<std::int32_t>(choices.next_bool(16) ? choices.next_in_range(-1, 20) : 1);
  std::memcpy(&tensor.device.device_type, &device, sizeof device);
  const int bits = tensor.dtype.bits * tensor.dtype.lanes;
  log_value("shape", tensor.shape == nullptr ? "null" : to_string(shape));
  log_value("strides", tensor.strides == nullptr ? "null" : to_string(strides));
  log_value("ndim, bits, device", Dims{tensor.ndim, bits, device});
  log_value("byte_offset", tensor.byte_offset);

  const Result<HostTensor> host = from_dlpack(tensor);
  const auto exact = tensor.strides == nullptr
                         ? reference::Layout::row_major(shape)
                         : reference::Layout::of(shape, order::Strides{strides});
  const bool well_formed = exact && tensor.ndim == std::ssize(shape) &&
                           (tensor.shape != nullptr || shape.empty()) &&
                           (tensor.data != nullptr || exact->is_empty()) && bits > 0 &&
                           bits % 8 == 0 && (device == 1 || device == 3 || device == 11);
  if (!host) {
    require(!well_formed || exact->required_size() > 1 << 20 || tensor.byte_offset > 9 ||
                Int128{exact->offset()} * bits / 8 >= pointer_to_int128(memory),
            "a valid tensor of modest size is imported");
    return false;
  }
  require(well_formed && properties::are_equivalent(*exact, host->layout),
          "the layout is the tensor's");
  require(host->buffer.size() == Int128{exact->required_size()} * bits / 8,
          "the buffer has exactly the required size");

  const DLPackTensor exported = to_dlpack(host->buffer, host->layout, tensor.dtype).value();
  if (exact->is_empty()) return true;
  Dims index;
  for (const std::int64_t extent : shape) index.push_back(choices.next_in_range(0, extent - 1));
  log_value("index", index);
  const Int128 element_address = get_element_address(tensor, index);
  require(element_address == pointer_to_int128(host->buffer.data()) +
                                 Int128{*host->layout.address(index)} * host->item_size,
          "an import keeps an element's address");
  require(element_address == get_element_address(exported->dl_tensor, index),
          "an export keeps an element's address");
  return true;
}

const Target target("dlpack", check);

}  // namespace
}  // namespace stridewise::fuzz
