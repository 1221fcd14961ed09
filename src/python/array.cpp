#include "python/array.hpp"

#include <nanobind/stl/tuple.h>

#include <array>
#include <numeric>

#include "dlpack/device.hpp"
#include "layout/arithmetic.hpp"
#include "stridewise/dlpack.hpp"

namespace stridewise::python {
namespace {

/// The name that NumPy gives a DLPack type, or ml_dtypes where NumPy has none.
std::string get_dtype_name(DLDataType type) {
  constexpr std::array<std::string_view, 6> sized_type_names = {"int",    "uint",   "float",
                                                                "handle", "bfloat", "complex"};
  constexpr std::array<std::string_view, 9> one_byte_type_names = {
      "bool",          "float8_e3m4",     "float8_e4m3", "float8_e4m3b11fnuz",
      "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz",
      "float8_e8m0fnu"};
  const std::string bits = std::to_string(type.bits);
  const std::string lanes = type.lanes == 1 ? "" : "x" + std::to_string(type.lanes);
  // NumPy's float128 is the C type long double, which on x86 has another format.
  if (type.code == kDLFloat && type.bits == 128) return "binary128" + lanes;
  if (type.code < sized_type_names.size())
    return std::string(sized_type_names[type.code]) + bits + lanes;
  if (type.code < sized_type_names.size() + one_byte_type_names.size() && type.bits == 8) {
    return std::string(one_byte_type_names[type.code - sized_type_names.size()]) + lanes;
  }
  return "DLPack type " + std::to_string(type.code) + " of " + bits + lanes + " bits";
}

/// Invalid if NumPy does not know the name.
nb::object find_numpy_dtype(const std::string& name) {
  PyArray_Descr* type = nullptr;
  if (PyArray_DescrConverter(nb::cast(name).ptr(), &type) == NPY_FAIL) PyErr_Clear();
  return nb::steal(reinterpret_cast<PyObject*>(type));
}

}  // namespace

Layout append_item_axis(const Layout& starts, std::int64_t count) {
  Dims extents = starts.extents();
  Dims strides = starts.strides();
  extents.push_back(count);
  strides.push_back(1);
  return value_or_raise(Layout::strided(extents, strides, starts.offset()));
}

Array::Array(nb::handle object, const char* name, Use use) {
  import_numpy();
  if (PyArray_Check(object.ptr())) [[likely]] {
    array_ = nb::borrow(object);
  } else if (PyArray_IsScalar(object.ptr(), Generic)) {
    array_ = steal_or_raise(PyArray_FromScalar(object.ptr(), nullptr));
    PyArray_CLEARFLAGS(get(), NPY_ARRAY_WRITEABLE);
  } else {
    static const nb::handle export_array =
        get_package_attribute("stridewise._interop", "export_array");
    nb::object exported = call_python(export_array, object, name, std::to_underlying(use));
    if (PyArray_Check(exported.ptr())) {
      array_ = std::move(exported);
    } else if (PyCapsule_CheckExact(exported.ptr())) {
      import_metadata(read_capsule_metadata(exported, name, use));
    } else {
      using Fields = std::tuple<std::uintptr_t, Dims, Dims, std::string, std::int64_t, bool,
                                nb::object, nb::object>;
      import_metadata(std::make_from_tuple<ArrayMetadata>(nb::cast<Fields>(exported)));
    }
  }
  item_size_ = PyArray_ITEMSIZE(get());
}

// The capsule is not consumed, so its own destructor deletes the tensor.
Array::ArrayMetadata Array::read_capsule_metadata(nb::handle capsule, const char* name, Use use) {
  const auto get_pointer = [&](const char* capsule_name) {
    const bool matches = PyCapsule_IsValid(capsule.ptr(), capsule_name) != 0;
    return matches ? PyCapsule_GetPointer(capsule.ptr(), capsule_name) : nullptr;
  };
  const DLTensor* tensor = nullptr;
  // Only a versioned tensor can say that it may be written to.
  bool is_writable = false;
  if (const auto* versioned =
          static_cast<DLManagedTensorVersioned*>(get_pointer("dltensor_versioned"))) {
    tensor = value_or_raise(unwrap_dlpack(*versioned, Access::read));
    is_writable = (versioned->flags & DLPACK_FLAG_BITMASK_READ_ONLY) == 0;
    if (use != Use::read && (versioned->flags & DLPACK_FLAG_BITMASK_IS_COPIED) != 0) {
      raise({ErrorCode::bad_argument,
             std::string(name) +
                 ".__dlpack__() exported a copy (IS_COPIED), not the array's memory"});
    }
  } else if (const auto* managed = static_cast<DLManagedTensor*>(get_pointer("dltensor"))) {
    tensor = &managed->dl_tensor;
  } else {
    nb::raise_type_error("%s.__dlpack__() returned no valid tensor", name);
  }

  nb::object address_space;
  DLTensor on_host = *tensor;
  if (use == Use::layout && !is_host_memory(tensor->device)) {
    on_host.device = {kDLCPU, 0};
    // On other devices than these, `data` is an opaque handle.
    const std::int32_t type = get_device_type(tensor->device);
    const bool has_pointers = type == kDLCUDA || type == kDLCUDAManaged || type == kDLROCM;
    address_space =
        nb::make_tuple(type, tensor->device.device_id,
                       has_pointers ? 0 : reinterpret_cast<std::uintptr_t>(tensor->data));
  }
  const HostTensor host = value_or_raise(from_dlpack(on_host));
  return {reinterpret_cast<std::uintptr_t>(tensor->data) + tensor->byte_offset,
          host.layout.extents(),
          host.layout.strides(),
          get_dtype_name(tensor->dtype),
          host.item_size,
          is_writable,
          std::move(address_space),
          nb::borrow(capsule)};
}

void Array::import_metadata(ArrayMetadata metadata) {
  nb::object items = find_numpy_dtype(metadata.type_name);
  if (!items.is_valid()) {
    foreign_type_ = nb::cast(metadata.type_name);
    items = find_numpy_dtype("V" + std::to_string(metadata.item_size));
  }
  for (std::int64_t& stride : metadata.strides)
    stride = product_or_zero(stride, metadata.item_size);
  array_ = wrap_memory(reinterpret_cast<void*>(metadata.address),  // NOLINT(*-no-int-to-ptr)
                       reinterpret_cast<PyArray_Descr*>(items.ptr()), metadata.extents,
                       metadata.strides, metadata.is_writable, metadata.owner);
  address_space_ = std::move(metadata.address_space);
}

bool Array::has_same_address_space(const Array& other) const {
  const auto get_address_space = [](const Array& array) {
    return array.address_space_.is_valid() ? array.address_space_ : nb::none();
  };
  return get_address_space(*this).equal(get_address_space(other));
}

nb::object Array::wrap_memory(void* data, PyArray_Descr* type, const Dims& extents,
                              const Dims& strides, bool writable, nb::handle base) {
  static_assert(std::is_same_v<npy_intp, std::int64_t>);
  import_numpy();
  // NumPy would allocate for a null `data`, which DLPack uses for an empty tensor.
  static std::max_align_t empty_storage;
  Py_INCREF(type);
  nb::object array = steal_or_raise(PyArray_NewFromDescr(
      &PyArray_Type, type, static_cast<int>(extents.size()), extents.data(), strides.data(),
      data != nullptr ? data : &empty_storage, writable ? NPY_ARRAY_WRITEABLE : 0, nullptr));
  if (PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()), base.inc_ref().ptr()) <
      0) {
    throw nb::python_error();
  }
  return array;
}

std::string Array::get_type_name() const {
  // NumPy formats a dtype in Python code.
  const nb::object type = foreign_type_.is_valid() ? foreign_type_ : array_.attr("dtype");
  return nb::cast<std::string>(call_python(reinterpret_cast<PyObject*>(&PyUnicode_Type), type));
}

bool Array::has_same_type(const Array& other) const {
  if (foreign_type_.is_valid() || other.foreign_type_.is_valid())
    return get_type_name() == other.get_type_name();
  return type() == other.type() || PyArray_EquivTypes(type(), other.type()) != 0;
}

void Array::require_numpy_type() const {
  if (!foreign_type_.is_valid()) return;
  nb::raise_type_error(
      "NumPy has no dtype %s; importing ml_dtypes adds bfloat16 and the float8 types",
      get_type_name().c_str());
}

std::int64_t Array::find_unit_size(std::int64_t size) const {
  if (size != item_size_) size = std::gcd(size, item_size_);
  for (int axis = 0; axis < PyArray_NDIM(get()) && size > 1; ++axis) {
    const std::int64_t remainder = PyArray_STRIDE(get(), axis) % size;
    if (remainder != 0 && PyArray_DIM(get(), axis) > 1) size = std::gcd(size, remainder);
  }
  return size;
}

MemoryLayout Array::get_memory_layout(std::int64_t unit) const {
  order::Strides order;
  for (int axis = 0; axis < PyArray_NDIM(get()); ++axis) {
    order.strides.push_back(PyArray_STRIDE(get(), axis) / unit);
  }
  MemoryLayout memory{value_or_raise(Layout::of(extents(), std::move(order))),
                      reinterpret_cast<std::uintptr_t>(PyArray_DATA(get()))};
  memory.lowest_address -= magnitude(memory.layout.offset()) * magnitude(unit);
  return memory;
}

}  // namespace stridewise::python
