// copyto, ascontiguousarray and shares_memory, with NumPy's meanings.

#include <algorithm>
#include <numeric>
#include <vector>

#include "layout/arithmetic.hpp"
#include "python/array.hpp"
#include "stridewise/copy.hpp"
#include "stridewise/overlap.hpp"

namespace stridewise::python {
namespace {

/// A smaller copy takes a few microseconds, and other threads gain nothing from the GIL meanwhile.
constexpr std::int64_t min_gil_release_bytes = std::int64_t{32} << 10;

CopyOptions make_copy_options(std::int64_t threads) {
  if (threads < 0)
    raise({ErrorCode::bad_argument,
           "threads (" + std::to_string(threads) + ") must be positive, or 0 for all cores"});
  return {static_cast<unsigned>(std::min<std::int64_t>(threads, INT_MAX))};
}

void require_no_references(const Array& array) {
  if (!PyDataType_REFCHK(array.type())) return;
  nb::raise_type_error("items of dtype %s hold references, and cannot be copied as bytes",
                       array.get_type_name().c_str());
}

std::span<std::byte> get_buffer(const Array& array, const MemoryLayout& memory, std::int64_t unit) {
  auto* const first = static_cast<std::byte*>(PyArray_DATA(array.get()));
  return {first - (reinterpret_cast<std::uintptr_t>(first) - memory.lowest_address),
          magnitude(memory.layout.required_size()) * magnitude(unit)};
}

/// NumPy also drops a source's extra leading axes of extent 1.
Layout broadcast_source(Layout source, const Dims& extents) {
  while (source.rank() > extents.size() && source.extents()[0] == 1)
    source = value_or_raise(source | squeeze(0));
  return value_or_raise(source | broadcast_to(extents));
}

void copy_items(const Array& destination, const Array& source, CopyOptions options) {
  const std::int64_t unit = source.find_unit_size(
      destination.find_unit_size(std::max<std::int64_t>(source.item_size(), 1)));
  MemoryLayout to = destination.get_memory_layout(unit);
  MemoryLayout from = source.get_memory_layout(unit);
  if (from.layout.shape() != to.layout.shape())
    from.layout = broadcast_source(from.layout, to.layout.extents());
  if (unit != source.item_size()) {
    expand_to_units(to.layout, source.item_size() / unit);
    expand_to_units(from.layout, source.item_size() / unit);
  }

  std::optional<ScopedGilRelease> released;
  if (to.layout.element_count() * unit >= min_gil_release_bytes) released.emplace();
  Result<void> copied = copy(get_buffer(destination, to, unit), to.layout,
                             get_buffer(source, from, unit), from.layout, unit, options);
  released.reset();
  value_or_raise(std::move(copied));
}

nb::object make_contiguous_copy(const Array& source, CopyOptions options) {
  Py_INCREF(source.type());
  nb::object result =
      steal_or_raise(PyArray_NewLikeArray(source.get(), NPY_CORDER, source.type(), 0));
  copy_items(Array(result, "the result", Use::write), source, options);
  return result;
}

/// Marks the bytes that the fields of a dtype cover.
void mark_fields(nb::handle type, std::span<char> covered) {
  const auto get_item_size = [](nb::handle part) {
    return nb::cast<std::size_t>(part.attr("itemsize"));
  };
  const nb::object base = type.attr("base");
  // A union, such as an integer with fields, uses the bytes outside its fields too.
  if (base.attr("names").is_none() ||
      reinterpret_cast<PyArray_Descr*>(base.ptr())->type_num != NPY_VOID) {
    std::fill_n(covered.begin(), get_item_size(type), 1);
    return;
  }
  for (std::size_t start = 0; start < get_item_size(type); start += get_item_size(base)) {
    for (const nb::handle name : base.attr("names")) {
      const nb::object field = base.attr("fields")[name];
      mark_fields(field[0], covered.subspan(start + nb::cast<std::size_t>(field[1])));
    }
  }
}

/// The gaps of a structured dtype may be the fields that a view left out, so they are not written.
void copy_fields(const Array& destination, const Array& source, CopyOptions options) {
  std::vector<char> covered(destination.item_size());
  mark_fields(destination.object().attr("dtype"), covered);
  if (std::ranges::count(covered, 0) == 0) return copy_items(destination, source, options);

  const auto view_item_bytes = [](const Array& array, std::ptrdiff_t start, std::ptrdiff_t size) {
    const nb::object type =
        nb::handle(reinterpret_cast<PyObject*>(&PyArrayDescr_Type))(nb::str("V{}").format(size));
    const Dims strides = std::span(PyArray_STRIDES(array.get()), PyArray_NDIM(array.get()));
    return Array(Array::wrap_memory(PyArray_BYTES(array.get()) + start,
                                    reinterpret_cast<PyArray_Descr*>(type.ptr()), array.extents(),
                                    strides, true, array.object()),
                 "a field", Use::write);
  };
  // Each run of bytes is a separate copy, so buffer the source and validate everything before
  // writing.
  const Array buffered_source(make_contiguous_copy(source, options), "the source", Use::read);
  MemoryLayout destination_layout = destination.get_memory_layout(1);
  broadcast_source(source.get_memory_layout(1).layout, destination_layout.layout.extents());
  expand_to_units(destination_layout.layout, destination.item_size());
  if (run_search(
          [&](WorkBudget budget) { return find_self_overlap(destination_layout.layout, budget); },
          WorkBudget{}.steps)
          .answer == Answer::yes) {
    raise({ErrorCode::self_overlap, "copy: items of the destination overlap"});
  }
  for (auto run = std::ranges::find(covered, 1); run != covered.end();) {
    const auto end = std::find(run, covered.end(), 0);
    copy_items(view_item_bytes(destination, run - covered.begin(), end - run),
               view_item_bytes(buffered_source, run - covered.begin(), end - run), options);
    run = std::find(end, covered.end(), 1);
  }
}

/// Ignores what the arrays' libraries attach to their memory, such as units or a version counter.
void copy_memory(nb::handle dst, nb::handle src, std::int64_t threads) {
  const Array destination(dst, "dst", Use::write);
  const Array source(src, "src", Use::read);
  require_no_references(destination);
  require_no_references(source);
  if (!destination.has_same_type(source)) {
    nb::raise_type_error("dst has dtype %s, but src has %s", destination.get_type_name().c_str(),
                         source.get_type_name().c_str());
  }
  if (PyArray_FailUnlessWriteable(destination.get(), "dst") < 0) throw nb::python_error();
  if (PyDataType_HASFIELDS(destination.type()))
    return copy_fields(destination, source, make_copy_options(threads));
  copy_items(destination, source, make_copy_options(threads));
}

void copyto(nb::handle dst, nb::handle src, std::int64_t threads) {
  if (PyArray_CheckExact(dst.ptr()) &&
      (PyArray_CheckExact(src.ptr()) || PyArray_IsScalar(src.ptr(), Generic))) [[likely]] {
    return copy_memory(dst, src, threads);
  }
  static const nb::handle copy_any = get_package_attribute("stridewise._interop", "copy_any");
  call_python(copy_any, dst, src, threads);
}

bool may_reallocate(nb::handle array) {
  static const nb::handle function = get_package_attribute("stridewise._interop", "may_reallocate");
  return !PyArray_Check(array.ptr()) && nb::cast<bool>(call_python(function, array));
}

nb::object ascontiguousarray(nb::handle a, std::int64_t threads) {
  const CopyOptions options = make_copy_options(threads);
  const Array source(a, "a", Use::read);
  require_no_references(source);
  source.require_numpy_type();
  nb::object plain = source.object();
  if (!PyArray_IS_C_CONTIGUOUS(source.get()) || may_reallocate(a)) {
    plain = make_contiguous_copy(source, options);
  } else if (!PyArray_CheckExact(plain.ptr())) {
    plain = steal_or_raise(PyArray_View(source.get(), nullptr, &PyArray_Type));
  }
  return PyArray_NDIM(source.get()) > 0 ? plain : plain.attr("reshape")(1);
}

bool shares_memory(nb::handle first, nb::handle second, std::int64_t max_steps) {
  const Array a(first, "a", Use::address);
  const Array b(second, "b", Use::address);
  if (a.item_size() == 0 || b.item_size() == 0) return false;
  const std::int64_t misalignment =
      reinterpret_cast<std::intptr_t>(PyArray_DATA(a.get())) % a.item_size() -
      reinterpret_cast<std::intptr_t>(PyArray_DATA(b.get())) % a.item_size();
  const std::int64_t unit = b.find_unit_size(
      a.find_unit_size(misalignment == 0 ? a.item_size() : std::gcd(a.item_size(), misalignment)));
  MemoryLayout x = a.get_memory_layout(unit);
  MemoryLayout y = b.get_memory_layout(unit);
  expand_to_units(x.layout, a.item_size() / unit);
  expand_to_units(y.layout, b.item_size() / unit);
  const auto [low, high] = x.lowest_address <= y.lowest_address ? std::tie(x, y) : std::tie(y, x);
  const std::uint64_t distance = (high.lowest_address - low.lowest_address) / magnitude(unit);
  if (distance >= magnitude(low.layout.required_size()) || high.layout.is_empty()) return false;

  const Int128 offset = Int128{high.layout.offset()} + distance;
  const Layout moved = value_or_raise(
      Layout::strided(high.layout.extents(), high.layout.strides(),
                      static_cast<std::int64_t>(std::min<Int128>(offset, int64_max))));
  const Layout& other = low.layout;
  const auto search = [&](WorkBudget budget) { return *find_overlap(other, 1, moved, 1, budget); };
  return run_search(search, max_steps).answer == Answer::yes;
}

}  // namespace

void bind_functions(nb::module_& module) {
  import_numpy();
  module.def("copyto", copyto, "dst"_a, "src"_a, "threads"_a = 1,
             "Copies src, broadcast, to dst of the same dtype, as if it read everything first.\n\n"
             "`threads` is the maximum thread count, or 0 for all.");
  module.def("copy_memory", copy_memory, "dst"_a, "src"_a, "threads"_a);
  module.def(
      "ascontiguousarray", ascontiguousarray, "a"_a, "threads"_a = 1,
      nb::sig(
          "def ascontiguousarray(a: object, threads: int = 1) -> numpy.typing.NDArray[typing.Any]"),
      "A C-contiguous NumPy array of one axis or more: a itself if it is one, or else a copy.");
  module.def("shares_memory", shares_memory, "a"_a, "b"_a, nb::kw_only(), make_max_steps_argument(),
             "Whether two arrays share a byte. Raises UndecidedError if max_steps is exceeded.");
}

}  // namespace stridewise::python
