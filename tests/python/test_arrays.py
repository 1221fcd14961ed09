"""copyto, ascontiguousarray and shares_memory, against NumPy's."""

import array
import ctypes
import random
import sys
import threading
import weakref

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import stridewise as sw
from stridewise.testing import awkward_views

GAPS = np.dtype({"names": ["a", "b"], "formats": ["u1", "2u2"], "offsets": [0, 2], "itemsize": 7})
DTYPES = ["u1", ">i2", "f4", "c16", "S3", "M8[s]", "u1,f8", GAPS, np.dtype([("x", GAPS, 2)])]


class OnlyDLPack:
    def __init__(self, wrapped):
        self.wrapped = wrapped

    def __dlpack__(self, **options):
        return self.wrapped.__dlpack__(**options)


class OldDLPack(OnlyDLPack):
    def __dlpack__(self):
        return self.wrapped.__dlpack__()


class PatchedDLPack(OnlyDLPack):
    """Overwrites bytes of the DLTensor: the version is at -32, the flags at -8, the device type
    at 8 and the dtype at 20."""

    def __init__(self, wrapped, byte_offset, *values):
        self.wrapped, self.byte_offset, self.values = wrapped, byte_offset, bytes(values)

    def __dlpack__(self, **options):
        capsule = super().__dlpack__(**options)
        get_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        tensor = get_capsule_pointer(capsule, b"dltensor_versioned") + 32
        ctypes.memmove(tensor + self.byte_offset, self.values, len(self.values))
        return capsule


def make_random_view(rng, memory, shape, dtype):
    """At any byte offset, and half the time with strides that are not multiples of the item
    size."""
    size = np.dtype(dtype).itemsize
    slack = rng.choice([1, size])
    strides, span = [0] * len(shape), size
    for axis in rng.sample(range(len(shape)), len(shape)):
        stride = span + slack * rng.randint(0, 2)
        span = stride * max(shape[axis], 1)
        strides[axis] = rng.choice([stride, stride, -stride])
    lowest = sum(min(s, 0) * max(n - 1, 0) for n, s in zip(shape, strides, strict=True))
    return np.ndarray(shape, dtype, memory, slack * rng.randint(0, 20) - lowest, strides)


def write_fields(destination, source):
    """Leaves the padding bytes unchanged, as NumPy's assignment does."""
    if destination.dtype.names is None:
        destination[...] = source
    for name in destination.dtype.names or ():
        write_fields(destination[name], source[name])


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_copyto_within_one_buffer(dtype):
    random_bytes = np.random.default_rng(0).bytes(1 << 14)
    for seed in range(300):
        actual, expected = bytearray(random_bytes), bytearray(random_bytes)
        for memory in actual, expected:
            rng = random.Random(seed)
            shape = rng.choices([0, 1, 2, 3, 4, 2, 3, 4], k=rng.randint(0, 3))
            smaller = [rng.choice([n, n, n, 1]) for n in shape[rng.randint(0, 1) :]]
            to = make_random_view(rng, memory, shape, dtype)
            source = make_random_view(rng, memory, [1] * rng.randint(0, 2) + smaller, dtype)
            if memory is actual:
                sw.copyto(to, source)
            else:
                write_fields(to, source.copy())
        assert actual == expected, seed


def test_copyto_preserves_unselected_fields():
    table, source = np.zeros(3, "i4,i4,i4"), np.ones(3, "i4,i4,i4")
    sw.copyto(table[["f0", "f2"]], source[["f0", "f2"]])
    assert table.tolist() == [(1, 0, 1)] * 3


def test_a_union_dtype_is_copied_whole():
    union = np.dtype((np.uint32, {"names": ["low"], "formats": ["u1"], "itemsize": 4}))
    for dtype in union, np.dtype([("nested", union)]):
        destination = np.zeros(1, np.uint32)
        sw.copyto(destination.view(dtype), np.array([0x11223344], np.uint32).view(dtype))
        assert destination[0] == 0x11223344


class Scaled(np.ndarray):
    """Doubles what is copied into it."""

    def __array_function__(self, function, types, args, kwargs):
        assert function is np.copyto
        np.copyto(np.asarray(args[0]), 2 * np.asarray(args[1]), **kwargs)


def test_copyto_calls_the_override_of_a_subclass():
    for wrap in np.asarray, memoryview, OnlyDLPack:
        destination = np.zeros(2)
        sw.copyto(destination.view(Scaled), wrap(np.ones(2)))
        assert destination.tolist() == [2, 2]
        sw.copyto(wrap(destination), np.full(2, 3.0).view(Scaled))
        assert destination.tolist() == [6, 6]
    with pytest.raises(TypeError, match="dtype"):
        sw.copyto(np.zeros(2).view(Scaled), np.ones(2, "f4"))
    with pytest.raises(sw.LayoutError, match="twice"):
        sw.copyto(as_strided(np.zeros(1), (2,), (0,)).view(Scaled), np.ones(2))


def test_copied_export_is_read_only():
    array = np.arange(3.0)
    copied = PatchedDLPack(array, -8, 2)
    assert sw.ascontiguousarray(copied).tolist() == [0, 1, 2]
    for call in sw.Layout.of, sw.Layout(()).view_of, lambda other: sw.shares_memory(array, other):
        with pytest.raises(sw.LayoutError, match="IS_COPIED"):
            call(copied)


def test_the_layout_of_a_device_tensor():
    base = np.zeros((3, 4))
    on_device = PatchedDLPack(base.T[1:], 8, 2)
    assert sw.Layout.of(on_device, base=PatchedDLPack(base, 8, 2)) == sw.Layout((3, 3), (1, 4), 1)
    with pytest.raises(sw.LayoutError, match="within the base"):
        sw.Layout.of(on_device, base=base)


def test_structured_fields_at_max_rank():
    table = np.zeros((2, 3) + (1,) * 62, "u1,f8")
    sw.copyto(table["f1"], np.float64(7))
    assert table.reshape(-1).tolist() == [(0, 7)] * 6
    assert sw.shares_memory(table, table["f1"])
    assert not sw.shares_memory(table["f0"], table["f1"])


def test_awkward_views_are_copied():
    for view in awkward_views(300):
        result, expected = sw.ascontiguousarray(view, threads=0), np.ascontiguousarray(view)
        assert result.flags.c_contiguous
        np.testing.assert_array_equal(result, expected, strict=True)
        assert np.shares_memory(result, view) == np.shares_memory(expected, view)


def test_ascontiguousarray_gives_a_plain_array():
    plain = np.zeros((2, 3))
    assert sw.ascontiguousarray(plain) is plain
    for other in np.ma.array(plain), np.ma.array(plain).T, memoryview(plain), OnlyDLPack(plain.T):
        assert type(sw.ascontiguousarray(other)) is np.ndarray
    assert sw.ascontiguousarray(np.float32(2)).tolist() == [2]


@pytest.mark.parametrize("wrap", [memoryview, OnlyDLPack])
@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f2", "c8"])
def test_other_protocols(wrap, dtype):
    source = np.arange(24).astype(dtype).reshape(4, 6)[::-1, ::2]
    to = np.zeros((3, 4), dtype).T
    sw.copyto(wrap(to), wrap(source))
    assert np.array_equal(to, source)
    assert sw.shares_memory(wrap(to), to[1])
    assert sw.Layout.of(wrap(source)) == sw.Layout.of(source)
    sw.copyto(wrap(to[:0]), source[:0])


def test_buffers_of_the_standard_library():
    to = (ctypes.c_int32 * 3)()
    sw.copyto(to, memoryview(array.array("i", [1, 2, 3]))[::-1])
    assert list(to) == [3, 2, 1]


def test_a_dlpack_tensor_lives_as_long_as_its_view():
    source = np.arange(4.0)
    alive = weakref.ref(source)
    view = sw.ascontiguousarray(OnlyDLPack(source))
    del source
    assert alive() is not None
    del view
    assert alive() is None


def test_types_that_numpy_lacks():
    to, source = np.zeros((2, 3), "u2"), np.arange(6, dtype="u2").reshape(3, 2).T
    sw.copyto(PatchedDLPack(to, 20, 4, 16), PatchedDLPack(source, 20, 4, 16))
    assert np.array_equal(to, source)
    with pytest.raises(TypeError, match="dst has dtype uint16, but src has bfloat16"):
        sw.copyto(to, PatchedDLPack(source, 20, 4, 16))
    with pytest.raises(TypeError, match="NumPy has no dtype uint8x2"):
        sw.ascontiguousarray(PatchedDLPack(source, 20, 1, 8, 2))


READ_ONLY_ARRAY = np.frombuffer(bytes(24))


@pytest.mark.parametrize(
    ("to", "source", "error", "message_pattern"),
    [
        (READ_ONLY_ARRAY, np.ones(3), ValueError, "read-only"),
        (b"abc", b"def", ValueError, "read-only"),
        (np.float64(0), np.ones(()), ValueError, "read-only"),
        (OnlyDLPack(READ_ONLY_ARRAY), np.ones(3), ValueError, "read-only"),
        (OldDLPack(np.zeros(3)), np.ones(3), ValueError, "read-only"),
        (np.zeros(3, object), np.ones(3, object), TypeError, "references"),
        (np.zeros(3, "i4,O"), np.ones(3, "i4,O"), TypeError, "references"),
        (np.array(["a"], "T"), np.array(["b"], "T"), TypeError, "references"),
        (np.zeros(3), np.ones(3, "i8"), TypeError, "float64, but src has int64"),
        (np.zeros(3, "<i4"), np.ones(3, ">i4"), TypeError, "dtype"),
        (np.zeros(3, "M8[s]"), np.ones(3, "M8[D]"), TypeError, "dtype"),
        (np.zeros(3), [1.0, 1.0, 1.0], TypeError, "src must offer"),
        (np.zeros(3), np.ones(4), ValueError, r"broadcast \(4\) to \(3\)"),
        (np.zeros(3), np.ones((2, 3)), ValueError, r"broadcast \(2,3\) to \(3\)"),
        (np.zeros(3, "u1,f8")["f1"], np.ones(4), ValueError, r"broadcast \(4\) to \(3\)"),
        (as_strided(np.zeros(3), (3,), (0,)), np.ones(3), sw.LayoutError, "twice"),
        (as_strided(np.zeros(3), (3,), (4,)), np.ones(3), sw.LayoutError, "twice"),
        (PatchedDLPack(np.zeros(3), -8, 2), np.ones(3), ValueError, "IS_COPIED"),
        (np.zeros(3), PatchedDLPack(np.ones(3), -32, 2), ValueError, "major version"),
        (
            np.zeros(3, "u1"),
            PatchedDLPack(PatchedDLPack(np.ones(3, "u1"), 20, 1, 4, 2), -8, 4),
            ValueError,
            "padded",
        ),
        (
            np.zeros(3, np.longdouble),
            PatchedDLPack(np.ones(3, "c16"), 20, 2),
            TypeError,
            "binary128",
        ),
        (np.zeros(3), PatchedDLPack(np.ones(3), 8, 2), ValueError, "not on the CPU"),
        (np.zeros(3), PatchedDLPack(np.ones(3), 20, 0, 4), ValueError, "whole number of bytes"),
    ],
)
def test_rejected_copy_writes_nothing(to, source, error, message_pattern):
    before = repr(getattr(to, "wrapped", to))
    with pytest.raises(error, match=message_pattern):
        sw.copyto(to, source)
    assert repr(getattr(to, "wrapped", to)) == before


def test_sources_may_be_read_only():
    for source in (
        READ_ONLY_ARRAY,
        OnlyDLPack(READ_ONLY_ARRAY),
        OldDLPack(np.zeros(3)),
        np.float64(0),
    ):
        to = np.ones(3)
        sw.copyto(to, source)
        assert not to.any()


def test_shares_memory():
    rng, memory = random.Random(0), bytearray(1 << 14)
    shared_count = 0
    for _ in range(5000):
        a, b = (
            make_random_view(
                rng, memory, rng.choices(range(5), k=rng.randint(0, 3)), rng.choice(DTYPES)
            )
            for _ in range(2)
        )
        assert sw.shares_memory(a, b) is np.shares_memory(a, b), (
            a.__array_interface__,
            b.__array_interface__,
        )
        shared_count += sw.shares_memory(a, b)
    assert 500 < shared_count < 4500
    objects = np.zeros(4, object)
    assert not sw.shares_memory(objects[::2], objects[1::2])


def make_hard_pair(rank):
    """Two views of unallocated memory, whose overlap is a subset-sum problem."""
    rng = random.Random(0)
    strides = [rng.getrandbits(50) for _ in range(rank)]
    byte = np.zeros(1, "u1")
    far = as_strided(byte, (2,), (sum(strides) // 2,))[1:]
    return as_strided(byte, (2,) * rank, strides), far


def test_undecided_raises():
    with pytest.raises(np.exceptions.TooHardError, match="1000 steps"):
        sw.shares_memory(*make_hard_pair(30), max_steps=1000)


def run_undecided_search():
    with pytest.raises(sw.UndecidedError):
        sw.shares_memory(*make_hard_pair(50), max_steps=200_000)


def copy_megabytes():
    # Not `zeros`, for which NumPy itself releases the GIL.
    sw.copyto(np.empty((999, 999)), np.empty((999, 999)).T)


@pytest.mark.parametrize("work", [run_undecided_search, copy_megabytes])
def test_long_work_releases_the_gil(work):
    # With no forced switches, the other thread runs only if the GIL is released.
    started, ran = threading.Event(), []
    other = threading.Thread(target=lambda: (started.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        started.set()
        assert any(work() or ran for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
