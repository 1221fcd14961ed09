#pragma once

// Any array in the CPU's memory, seen as a NumPy array. NumPy's own are read through its C
// interface, which takes a few loads where the buffer protocol would build a format string.

#include "python/binding.hpp"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

namespace stridewise::python {

/// Each file has its own table of NumPy's functions, and calls this before it uses any.
static inline void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

/// Where an array's elements start, counted in some unit of bytes.
struct MemoryLayout {
  Layout layout;                  ///< Its lowest address is 0.
  std::uintptr_t lowest_address;  ///< The memory address of that element.
};

/// Appends an axis over the `count` units of each element to `starts`, the layout of their first
/// units.
Layout append_item_axis(const Layout& starts, std::int64_t count);

/// Like `append_item_axis`, but squeezes first, so that it works at the maximum rank. Equal shapes
/// stay equal.
inline void expand_to_units(Layout& starts, std::int64_t count) {
  if (count == 1 || starts.is_empty()) return;
  starts = append_item_axis(value_or_raise(starts | squeeze()), count);
}

/// What the caller does with an array. `stridewise._use` has the same values.
enum class Use {
  read,     ///< Reads its values during the call. They may come from a copy.
  write,    ///< Writes its elements during the call.
  view,     ///< Keeps a view of its memory after the call.
  address,  ///< Compares its addresses with those of other arrays on the CPU.
  layout,   ///< Needs only its layout, so its data pointer need not be valid.
};

class Array {
 public:
  /// From a NumPy array or scalar, a PyTorch tensor, the buffer protocol or DLPack. `name` is the
  /// parameter's, for errors.
  Array(nb::handle object, const char* name, Use use);

  /// A NumPy array over memory that `base` keeps alive. The strides are in bytes.
  static nb::object wrap_memory(void* data, PyArray_Descr* type, const Dims& extents,
                                const Dims& strides, bool writable, nb::handle base);

  PyArrayObject* get() const { return reinterpret_cast<PyArrayObject*>(array_.ptr()); }
  const nb::object& object() const { return array_; }
  PyArray_Descr* type() const { return PyArray_DESCR(get()); }
  std::int64_t item_size() const { return item_size_; }
  Dims extents() const { return {PyArray_DIMS(get()), PyArray_DIMS(get()) + PyArray_NDIM(get())}; }

  /// Whether the addresses of the two arrays can be compared.
  bool has_same_address_space(const Array& other) const;

  /// The dtype's name.
  std::string get_type_name() const;
  bool has_same_type(const Array& other) const;
  /// Raises if the items are of a DLPack type that NumPy lacks, and so are held as plain bytes.
  void require_numpy_type() const;

  /// The largest divisor of `size` of which the item size and every stride in use are multiples.
  std::int64_t find_unit_size(std::int64_t size) const;
  MemoryLayout get_memory_layout(std::int64_t unit) const;

 private:
  /// The fields of `stridewise._torch.ArrayMetadata`.
  struct ArrayMetadata {
    std::uintptr_t address;
    Dims extents;
    Dims strides;
    std::string type_name;
    std::int64_t item_size;
    bool is_writable;
    nb::object address_space;
    nb::object owner;
  };

  static ArrayMetadata read_capsule_metadata(nb::handle capsule, const char* name, Use use);
  void import_metadata(ArrayMetadata metadata);

  nb::object array_;
  nb::object foreign_type_;
  /// Invalid or None for the CPU's memory.
  nb::object address_space_;
  std::int64_t item_size_;
};

}  // namespace stridewise::python
