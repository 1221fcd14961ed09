#include "stridewise/dlpack.hpp"

#include <array>
#include <cstring>

#include "tests/layout/examples.hpp"

namespace stridewise::examples {
namespace {

constexpr DLDataType int32 = {kDLInt, 32, 1};

class DLPack : public testing::Test {
 protected:
  std::array<std::int32_t, 12> memory = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  std::span<std::byte> bytes = std::as_writable_bytes(std::span(memory));
  Dims shape = {2, 3};
  Dims strides = {3, 1};
  DLTensor tensor = {memory.data(), {kDLCPU, 0}, 2, int32, shape.data(), strides.data(), 0};

  /// The layout, the item size, and the buffer as bytes of `memory`; or the error code.
  std::string describe_import() const {
    const Result<HostTensor> host = from_dlpack(tensor);
    if (!host) return std::string(to_string(host.error().code));
    const auto first = host->buffer.empty() ? 0 : host->buffer.data() - bytes.data();
    return to_canonical_string(host->layout) + " x" + std::to_string(host->item_size) + " in " +
           to_string(Dims{first, first + std::ssize(host->buffer)});
  }
};

TEST_F(DLPack, NullStridesMeanRowMajor) {
  tensor.strides = nullptr;
  EXPECT_EQ(describe_import(), "(2,3):(3,1)+0 x4 in (0,24)");
}

TEST_F(DLPack, AcceptsUnalignedByteOffset) {
  tensor.byte_offset = 6;
  EXPECT_EQ(describe_import(), "(2,3):(3,1)+0 x4 in (6,30)");
  tensor.byte_offset = UINT64_MAX - 8;
  EXPECT_EQ(describe_import(), "out_of_bounds");
}

TEST_F(DLPack, NegativeStridesReachBeforeTheData) {
  strides[0] = -6;
  tensor.data = &memory[7];
  EXPECT_EQ(describe_import(), "(2,3):(-6,1)+6 x4 in (4,40)");
  strides[0] = -(two_62 / 4);
  EXPECT_EQ(describe_import(), "out_of_bounds");
  strides[0] = two_62;
  EXPECT_EQ(describe_import(), "overflow");
}

TEST_F(DLPack, ItemSizeIncludesAllLanes) {
  tensor.dtype = {kDLFloat, 16, 4};
  EXPECT_EQ(describe_import(), "(2,3):(3,1)+0 x8 in (0,48)");
  tensor.dtype = {kDLInt, 4, 2};
  EXPECT_EQ(describe_import(), "(2,3):(3,1)+0 x1 in (0,6)");
  for (const DLDataType type :
       {DLDataType{kDLInt, 4, 1}, {kDLUInt, 1, 1}, {kDLInt, 6, 2}, {kDLInt, 8, 0}}) {
    tensor.dtype = type;
    EXPECT_EQ(describe_import(), "bad_argument");
    EXPECT_EQ(to_string(layout_of(tensor).value()), "(2,3):(3,1)+0");
  }
}

TEST_F(DLPack, OnlyHostMemoryIsImported) {
  tensor.device.device_type = kDLCUDAHost;
  EXPECT_EQ(describe_import(), "(2,3):(3,1)+0 x4 in (0,24)");
  for (const std::int32_t device : std::array<std::int32_t, 3>{kDLCUDA, kDLCUDAManaged, 99}) {
    std::memcpy(&tensor.device.device_type, &device, sizeof device);
    EXPECT_EQ(from_dlpack(tensor).error().message, "DLPack: the memory is on a device of type " +
                                                       std::to_string(device) + ", not on the CPU");
    EXPECT_TRUE(layout_of(tensor));
  }
}

TEST_F(DLPack, AcceptsNullPointersOnlyIfUnused) {
  tensor.data = nullptr;
  EXPECT_EQ(describe_import(), "bad_argument");
  shape[0] = 0;
  EXPECT_EQ(describe_import(), "(0,3) x4 in (0,0)");
  tensor = {memory.data(), {kDLCPU, 0}, 0, int32, nullptr, nullptr, 0};
  EXPECT_EQ(describe_import(), "():()+0 x4 in (0,4)");
  for (const int rank : {1, -1, 65}) {
    tensor.ndim = rank;
    EXPECT_EQ(describe_import(), rank == 1 ? "bad_argument" : "bad_rank");
  }
}

TEST_F(DLPack, ExportCopiesFieldsAndRetainsOwner) {
  const auto owner = std::make_shared<int>();
  DLPackTensor exported =
      to_dlpack(bytes, Layout::strided({3, 1, 2}, {-4, min_int64, 1}, 9).value(), int32, owner)
          .value();
  const DLTensor& view = exported->dl_tensor;
  EXPECT_EQ(view.data, &memory[9]);
  EXPECT_EQ(view.byte_offset, 0U);
  EXPECT_EQ(to_string(layout_of(view).value()), "(3,1,2):(-4,2,1)+8");
  EXPECT_EQ(owner.use_count(), 2);
  exported.reset();
  EXPECT_EQ(owner.use_count(), 1);

  EXPECT_EQ(to_dlpack({}, Layout::row_major({0}).value(), int32).value()->dl_tensor.data, nullptr);
  EXPECT_EQ(to_dlpack(bytes, Layout::row_major({13}).value(), int32).error().code,
            ErrorCode::out_of_bounds);
  EXPECT_EQ(to_dlpack(bytes, Layout(), {kDLInt, 4, 1}).error().code, ErrorCode::bad_argument);
}

TEST_F(DLPack, CopiesBetweenTensorsOfOneType) {
  const Layout columns = Layout::strided({2, 3}, {1, 2}, 6).value();
  EXPECT_EQ(
      copy(to_dlpack(bytes, columns, {kDLFloat, 32, 1}).value()->dl_tensor, tensor).error().code,
      ErrorCode::bad_argument);
  EXPECT_TRUE(copy(to_dlpack(bytes, columns, int32).value()->dl_tensor, tensor));
  EXPECT_EQ(memory, (decltype(memory){0, 1, 2, 3, 4, 5, 0, 3, 1, 4, 2, 5}));
}

TEST_F(DLPack, VersionedExportsCarryTheReadOnlyFlag) {
  const Layout first_half = Layout::row_major({6}).value();
  const Layout second_half = Layout::strided({6}, {-1}, 11).value();
  const auto owner = std::make_shared<const int>();
  VersionedDLPackTensor source = to_dlpack_read_only(bytes, first_half, int32, owner).value();
  const VersionedDLPackTensor destination = to_dlpack_versioned(bytes, second_half, int32).value();
  EXPECT_EQ(source->version.major, 1U);
  EXPECT_EQ(source->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  EXPECT_EQ(destination->flags, 0U);
  EXPECT_EQ(from_dlpack_read_only(*source).value().buffer.data(), bytes.data());
  EXPECT_EQ(from_dlpack(*destination).value().buffer.data(), &bytes[24]);

  EXPECT_EQ(from_dlpack(*source).error().message, "DLPack: the tensor is read-only");
  EXPECT_FALSE(copy(*source, *destination));
  EXPECT_TRUE(copy(*destination, *source));
  EXPECT_EQ(memory, (decltype(memory){0, 1, 2, 3, 4, 5, 5, 4, 3, 2, 1, 0}));
  EXPECT_EQ(owner.use_count(), 2);
  source.reset();
  EXPECT_EQ(owner.use_count(), 1);
}

TEST_F(DLPack, CopiedTensorIsReadOnly) {
  const DLManagedTensorVersioned copied = {
      {1, 3}, nullptr, nullptr, DLPACK_FLAG_BITMASK_IS_COPIED, tensor};
  EXPECT_TRUE(from_dlpack_read_only(copied));
  EXPECT_TRUE(copy(copied, copied).error().message.contains("IS_COPIED"));
}

TEST_F(DLPack, RejectsAnUnknownMajorVersion) {
  for (const std::uint32_t major : {0U, 2U}) {
    const DLManagedTensorVersioned unknown = {{major, 0}, nullptr, nullptr, 0, tensor};
    EXPECT_TRUE(layout_of(unknown).error().message.contains("only major version 1"));
    EXPECT_FALSE(from_dlpack_read_only(unknown));
  }
}

TEST_F(DLPack, RejectsPaddedSubByteTypes) {
  DLManagedTensorVersioned padded = {
      {1, 1}, nullptr, nullptr, DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED, tensor};
  EXPECT_TRUE(from_dlpack(padded));
  padded.dl_tensor.dtype = {kDLInt, 4, 2};
  EXPECT_TRUE(from_dlpack_read_only(padded).error().message.contains("padded"));
}

}  // namespace
}  // namespace stridewise::examples
