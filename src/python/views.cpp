// The methods of Layout that go from an array to a layout, and back.

#include <algorithm>

#include "layout/arithmetic.hpp"
#include "python/array.hpp"

namespace stridewise::python {
namespace {

Layout get_array_layout(nb::handle object, nb::handle base, bool in_bytes) {
  const Array array(object, "array", Use::layout);
  const std::int64_t unit = in_bytes ? 1 : std::max<std::int64_t>(array.item_size(), 1);
  auto [layout, lowest_address] = array.get_memory_layout(unit);
  if (in_bytes) layout = append_item_axis(layout, array.item_size());
  if (layout.is_empty()) return layout;

  std::uintptr_t distance = 0;
  if (!base.is_none()) {
    const Array storage(base, "base", Use::layout);
    MemoryLayout storage_layout = storage.get_memory_layout(1);
    expand_to_units(storage_layout.layout, storage.item_size());
    distance = lowest_address - storage_layout.lowest_address;
    if (!array.has_same_address_space(storage) ||
        distance + Int128{layout.required_size()} * unit > storage_layout.layout.required_size()) {
      raise({ErrorCode::out_of_bounds, "Layout.of: the array does not lie within the base"});
    }
  }
  if (array.find_unit_size(unit) != unit || distance % unit != 0) {
    raise({ErrorCode::needs_copy, "Layout.of: the strides or the offset are not multiples of " +
                                      std::to_string(unit) + " bytes; in_bytes=True counts bytes"});
  }
  return value_or_raise(
      Layout::strided(layout.extents(), layout.strides(),
                      layout.offset() + static_cast<std::int64_t>(distance / unit)));
}

nb::object view_of(const Layout& layout, nb::handle object) {
  const Array storage(object, "storage", Use::view);
  storage.require_numpy_type();
  if (!PyArray_ISONESEGMENT(storage.get())) {
    raise({ErrorCode::bad_argument, "view_of: the storage must be contiguous"});
  }
  value_or_raise(layout.check_fits(PyArray_SIZE(storage.get())));
  Dims strides = layout.strides();
  for (std::int64_t& stride : strides) stride = product_or_zero(stride, storage.item_size());
  const std::int64_t first = layout.is_empty() ? 0 : layout.offset() * storage.item_size();
  return Array::wrap_memory(PyArray_BYTES(storage.get()) + first, storage.type(), layout.extents(),
                            strides, PyArray_ISWRITEABLE(storage.get()), storage.object());
}

nb::object get_addresses(const Layout& layout) {
  nb::object list = steal_or_raise(
      PyArray_SimpleNew(static_cast<int>(layout.rank()), layout.extents().data(), NPY_INT64));
  std::ranges::copy(
      layout.addresses(),
      static_cast<std::int64_t*>(PyArray_DATA(reinterpret_cast<PyArrayObject*>(list.ptr()))));
  return list;
}

}  // namespace

void bind_views(nb::class_<Layout>& layout) {
  import_numpy();
  layout
      .def_static(
          "of", get_array_layout, "array"_a, nb::kw_only(), "base"_a = nb::none(),
          "in_bytes"_a = false,
          nb::sig(
              "def of(array: object, *, base: object = None, in_bytes: bool = False) -> Layout"),
          "An array's layout. Address 0 is its lowest element, or that of `base`.\n\n"
          "With `in_bytes` it counts bytes, and an item is one more, last axis.")
      .def("view_of", view_of, "storage"_a,
           nb::sig("def view_of(self, storage: object) -> numpy.typing.NDArray[typing.Any]"),
           "The NumPy view with this layout of a contiguous array, which must be large enough.")
      .def("addresses", get_addresses,
           nb::sig("def addresses(self) -> numpy.typing.NDArray[numpy.int64]"),
           "The address at every index.");
}

}  // namespace stridewise::python
