// The methods of the class Layout that need no array.

#include <nanobind/stl/tuple.h>

#include "python/binding.hpp"
#include "stridewise/notation.hpp"
#include "stridewise/overlap.hpp"

namespace stridewise::python {
namespace {

/// An integer beyond int64 raises `overflow`.
std::int64_t to_int64(nb::handle value, PyObject* overflow) {
  const Py_ssize_t number = PyNumber_AsSsize_t(value.ptr(), overflow);
  if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return number;
}

IndexItem to_index_item(nb::handle item) {
  if (item.is_none()) return new_axis;
  if (item.is(nb::ellipsis())) return ellipsis;
  if (nb::isinstance<nb::slice>(item)) {
    // Python clamps what is beyond int64, which leaves the same indices.
    const auto part = [](PyObject* value) {
      return value == Py_None ? std::nullopt : std::optional(to_int64(value, nullptr));
    };
    const auto* range = reinterpret_cast<const PySliceObject*>(item.ptr());
    return Range{part(range->start), part(range->stop), part(range->step)};
  }
  if (PyBool_Check(item.ptr()) || PyIndex_Check(item.ptr()) == 0) {
    nb::raise_type_error("a layout's indices are integers, slices, None and ..., not %s",
                         Py_TYPE(item.ptr())->tp_name);
  }
  return to_int64(item, PyExc_IndexError);
}

Layout get_item(const Layout& layout, nb::handle key) {
  op::Index operation;
  if (nb::isinstance<nb::tuple>(key)) {
    for (const nb::handle item : nb::borrow<nb::tuple>(key))
      operation.items.push_back(to_index_item(item));
  } else {
    operation.items.push_back(to_index_item(key));
  }
  return value_or_raise(layout | operation);
}

/// Wraps an operation factory as a method.
template <class Op, class... Arguments>
auto make_method(Op (*make)(Arguments...)) {
  return [make](const Layout& layout, Arguments... arguments) {
    return value_or_raise(layout | make(std::move(arguments)...));
  };
}

/// Defines a method that takes either a sequence or separate integers.
template <class Op>
void def_variadic(nb::class_<Layout>& type, Op (*make)(Dims), const char* list, const char* doc) {
  const std::string name(Op::name);
  const std::string signature = "def " + name + "(self, *" + list + ": int) -> Layout";
  const auto variadic_method = [make](const Layout& layout, const nb::args& arguments) {
    Dims dims;
    // A list that needs converting comes here too, since this overload takes anything.
    const bool is_list = arguments.size() == 1 && PySequence_Size(arguments[0].ptr()) >= 0;
    PyErr_Clear();
    for (const nb::handle value : is_list ? nb::handle(arguments[0]) : nb::handle(arguments)) {
      if (exceeds_int64(value)) raise_integer_overflow();
      dims.push_back(to_int64(value, PyExc_OverflowError));
    }
    return value_or_raise(layout | make(std::move(dims)));
  };
  type.def(name.c_str(), make_method(make), nb::arg(list), doc);
  type.def(name.c_str(), variadic_method, nb::sig(signature.c_str()));
}

template <class Order, class... Fields>
Layout make_layout(const Dims& shape, Fields... fields) {
  return value_or_raise(Layout::of(shape, Order{std::move(fields)...}));
}

void def_construction(nb::class_<Layout>& type) {
  using namespace order;
  const auto construct = [](Layout* self, const Dims& shape, const std::optional<Dims>& strides,
                            std::int64_t offset) {
    new (self) Layout(value_or_raise(Layout::strided(
        shape, strides ? *strides : make_layout<RowMajor>(shape).strides(), offset)));
  };
  type.def("__init__", construct, "shape"_a, "strides"_a = nb::none(), "offset"_a = 0,
           "Without strides, the layout is row-major.")
      .def_static("row_major", make_layout<RowMajor>, "shape"_a, "The last axis is fastest.")
      .def_static("column_major", make_layout<ColumnMajor>, "shape"_a, "The first axis is fastest.")
      .def_static("batched_column_major", make_layout<BatchedColumnMajor>, "shape"_a,
                  "Row-major with the last two axes swapped.")
      .def_static("channels_last", make_layout<ChannelsLast>, "shape"_a,
                  "(N, C, ...) stored as (N, ..., C).")
      .def_static("axis_order", make_layout<AxisOrder, Dims>, "shape"_a, "axes"_a,
                  "Dense, with the axes listed from slowest to fastest.")
      .def_static("padded_rows", make_layout<PaddedRows, std::int64_t>, "shape"_a, "pitch"_a,
                  "Row-major, with rows that start `pitch` elements apart.")
      .def_static("with_strides", make_layout<Strides, Dims>, "shape"_a, "strides"_a,
                  "These strides, and the offset that puts the lowest address at 0.");
}

void def_value_methods(nb::class_<Layout>& type) {
  using Fields = std::tuple<Dims, Dims, std::int64_t>;
  const auto fields = [](const Layout& self) {
    return Fields(self.extents(), self.strides(), self.offset());
  };
  type.def(
          "__eq__", [](const Layout& a, const Layout& b) { return a == b; }, nb::is_operator(),
          nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__", &Layout::hash)
      .def("__str__", [](const Layout& self) { return to_string(self); })
      .def("__repr__",
           [=](const Layout& self) { return nb::str("Layout{!r}").format(fields(self)); })
      .def(
          "__reduce__",
          [=](const Layout& self) { return nb::make_tuple(nb::type<Layout>(), fields(self)); },
          nb::sig("def __reduce__(self) -> tuple[object, ...]"))
      .def("equivalent", equivalent, "other"_a,
           "Whether the shapes are equal and every index has the same address.");
}

void def_operations(nb::class_<Layout>& type) {
  const auto sliced = [](const Layout& self, std::int64_t axis, std::optional<std::int64_t> start,
                         std::optional<std::int64_t> stop, std::optional<std::int64_t> step) {
    return value_or_raise(self | slice(axis, {start, stop, step}));
  };
  def_variadic(type, permute, "axes", "Axis i of the result is the old axis axes[i].");
  def_variadic(type, view, "shape", "The same addresses in row-major order. One extent may be -1.");
  def_variadic(type, broadcast_to, "shape", "Stretches axes of extent 1, aligned on the right.");
  def_variadic(type, broadcast_with, "shape", "Broadcasts to the common shape of the two.");
  type.def("__getitem__", get_item, "key"_a.none(), "NumPy's basic indexing.",
           nb::sig("def __getitem__(self, key: stridewise._types.Key, /) -> Layout"))
      .def("as_strided", make_method(as_strided), "shape"_a, "strides"_a, "offset"_a = 0,
           "That layout, if it fits the storage that this one requires.")
      .def("transpose", make_method(transpose), "axis0"_a, "axis1"_a, "Swaps two axes.")
      .def("move_axis", make_method(move_axis), "source"_a, "destination"_a,
           "Moves one axis; the others keep their order.")
      .def("slice", sliced, "axis"_a, "start"_a = nb::none(), "stop"_a = nb::none(),
           "step"_a = nb::none(), "Slices one axis.")
      .def("select", make_method(stridewise::select), "axis"_a, "index"_a,
           "Drops an axis at one index.")
      .def("flip", make_method(flip), "axis"_a, "Reverses an axis.")
      .def("squeeze", make_method(squeeze), "axis"_a = nb::none(),
           "Drops an axis of extent 1; every one, if none is named.")
      .def("unsqueeze", make_method(unsqueeze), "axis"_a, "Inserts an axis of extent 1.")
      .def("flatten", make_method(flatten), "first_axis"_a = 0, "last_axis"_a = -1,
           "Merges these axes and those between.")
      .def("unflatten", make_method(unflatten), "axis"_a, "shape"_a, "Splits one axis.")
      .def("diagonal", make_method(diagonal), "axis0"_a = 0, "axis1"_a = 1, "offset"_a = 0,
           "Replaces two axes by the elements (i, i + offset), as the last axis.")
      .def("unfold", make_method(unfold), "axis"_a, "size"_a, "step"_a = 1,
           "Sliding windows on an axis; the window is a new last axis.")
      .def("reinterpret", make_method(reinterpret), "from_size"_a, "to_size"_a,
           "The same bytes as items of another size.")
      .def("coalesce", make_method(static_cast<op::Coalesce (*)()>(coalesce)),
           "The fewest axes that visit the same addresses in the same order.");
}

void def_queries(nb::class_<Layout>& type) {
  type.def_prop_ro("shape", &Layout::extents)
      .def_prop_ro("strides", &Layout::strides, "In elements, not bytes.")
      .def_prop_ro("offset", &Layout::offset)
      .def_prop_ro("ndim", &Layout::rank)
      .def_prop_ro("size", &Layout::element_count, "The number of elements.")
      .def_prop_ro("lowest_address", &Layout::lowest_address, "None for an empty layout.")
      .def_prop_ro("highest_address", &Layout::highest_address, "None for an empty layout.")
      .def_prop_ro("required_size", &Layout::required_size, "The minimum storage size.")
      .def_prop_ro("is_c_contiguous", &Layout::is_c_contiguous)
      .def_prop_ro("is_f_contiguous", &Layout::is_f_contiguous)
      .def_prop_ro("is_dense", &Layout::is_dense,
                   "No gaps and no duplicates, in any order of axes.")
      .def_prop_ro("memory_order", &Layout::memory_order, "The axes from slowest to fastest.")
      .def_prop_ro("strides_descend", &Layout::strides_descend)
      .def(
          "address",
          [](const Layout& self, const Dims& index) { return value_or_raise(self.address(index)); },
          "index"_a);
}

std::optional<std::pair<Dims, Dims>> get_witness_indices(const Overlap& found) {
  if (found.answer == Answer::no) return std::nullopt;
  return std::pair(found.first, found.second);
}

void def_overlap(nb::class_<Layout>& type) {
  type.def(
      "find_overlap",
      [](const Layout& a, const Layout& b, std::int64_t a_size, std::int64_t b_size,
         std::int64_t steps) {
        value_or_raise(find_overlap(a, a_size, b, b_size, {0}));  // Raises while the GIL is held.
        return get_witness_indices(run_search(
            [&](WorkBudget budget) { return *find_overlap(a, a_size, b, b_size, budget); }, steps));
      },
      "other"_a, nb::kw_only(), "itemsize"_a = 1, "other_itemsize"_a = 1, make_max_steps_argument(),
      "An index of each layout whose elements share a byte, or None.");
  type.def(
      "find_self_overlap",
      [](const Layout& self, std::int64_t steps) {
        return get_witness_indices(
            run_search([&](WorkBudget budget) { return find_self_overlap(self, budget); }, steps));
      },
      nb::kw_only(), make_max_steps_argument(), "Two indices that reach one address, or None.");
  type.def(
      "find_index",
      [](const Layout& self, std::int64_t address, std::int64_t steps) {
        const FoundIndex found =
            run_search([&](WorkBudget budget) { return find_index(self, address, budget); }, steps);
        return found.answer == Answer::yes ? std::optional(found.index) : std::nullopt;
      },
      "address"_a, nb::kw_only(), make_max_steps_argument(),
      "An index that reaches the address, or None.");
}

void def_free_functions(nb::module_& module) {
  using Layouts = std::vector<Layout>;
  module.def(
      "broadcast", [](const Layouts& layouts) { return value_or_raise(broadcast(layouts)); },
      "layouts"_a, "Each layout broadcast to the common shape of all.");
  module.def(
      "coalesce", [](const Layouts& layouts) { return value_or_raise(coalesce(layouts)); },
      "layouts"_a, "Layouts of one shape, with the axes merged that all of them can merge.");
  module.def(
      "inverse_permutation",
      [](const Dims& axes) { return value_or_raise(inverse_permutation(axes)); }, "axes"_a,
      "The axes that undo permute(axes).");
}

}  // namespace

nb::class_<Layout> bind_layout(nb::module_& module) {
  nb::class_<Layout> type(
      module, "Layout", nb::is_final(),
      "Maps an index to offset + sum(index * strides), in elements. Immutable.");
  def_construction(type);
  def_value_methods(type);
  def_operations(type);
  def_queries(type);
  def_overlap(type);
  def_free_functions(module);
  return type;
}

}  // namespace stridewise::python
