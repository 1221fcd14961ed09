"""Runs one copy into a preallocated destination, with Stridewise or a baseline library."""

import ctypes
import importlib
import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from workloads import Side, Workload, row_major

Bytes = NDArray[np.uint8]
DTYPES = {1: "uint8", 2: "int16", 4: "int32", 8: "int64", 16: "complex128"}


@dataclass
class Job:
    repeat: Callable[[int], object]  # Runs the copy the given number of times.
    result: Callable[[], Bytes]  # The destination's whole buffer.


# Returns None for a copy that the library cannot express.
JobFactory = Callable[[Workload, Bytes, Bytes], Job | None]


def make_loop_job(call: Callable[[], object], result: Callable[[], Bytes]) -> Job:
    def repeat(count: int) -> None:
        for _ in range(count):
            call()

    return Job(repeat, result)


class View(ctypes.Structure):
    _fields_ = (
        ("buffer", ctypes.c_void_p),
        ("buffer_size", ctypes.c_size_t),
        ("rank", ctypes.c_size_t),
        ("extents", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("offset", ctypes.c_int64),
    )

    @classmethod
    def of(cls, buffer: Bytes, shape: tuple[int, ...], side: Side) -> "View":
        dims = ctypes.c_int64 * len(shape)
        return cls(
            buffer.ctypes.data,
            buffer.size,
            len(shape),
            dims(*shape),
            dims(*side.strides),
            side.offset,
        )


class Native:
    """Stridewise and memcpy, through timed_copy.cpp."""

    def __init__(self, built: Path, threads: int, target: str) -> None:
        self.library = ctypes.CDLL(str(built / "libtimed_copy.so"))
        self.library.select_target.restype = ctypes.c_char_p
        self.library.repeat_copy.restype = ctypes.c_bool
        self.threads = threads
        selected_target = self.library.select_target(target.upper().encode())
        if not selected_target:
            raise SystemExit(2)
        self.target: str = selected_target.decode()

    def stridewise(self, workload: Workload, to: Bytes, source: Bytes) -> Job:
        arguments = (
            ctypes.pointer(View.of(to, workload.shape, workload.destination)),
            ctypes.pointer(View.of(source, workload.shape, workload.source)),
            ctypes.c_int64(workload.itemsize),
            self.threads,
        )

        def repeat(count: int) -> None:
            if not self.library.repeat_copy(*arguments, ctypes.c_int64(count)):
                raise SystemExit(f"{workload.name}: the copy was rejected")

        return Job(repeat, lambda: to)

    def memcpy(self, to: Bytes, source: Bytes) -> Job:
        arguments = (
            ctypes.c_void_p(to.ctypes.data),
            ctypes.c_void_p(source.ctypes.data),
            ctypes.c_size_t(to.size),
            self.threads,
        )
        return Job(lambda n: self.library.repeat_memcpy(*arguments, ctypes.c_int64(n)), lambda: to)


def make_numpy_job(workload: Workload, to: Bytes, source: Bytes) -> Job:
    def make_view(buffer: Bytes, side: Side) -> NDArray[Any]:
        size = workload.itemsize
        strides = [stride * size for stride in side.strides]
        return np.ndarray(workload.shape, DTYPES[size], buffer.data, side.offset * size, strides)

    written, read = make_view(to, workload.destination), make_view(source, workload.source)
    return make_loop_job(lambda: np.copyto(written, read), lambda: to)


def make_torch_factory(threads: int) -> JobFactory:
    torch = importlib.import_module("torch")
    torch.set_num_threads(threads)

    def prepare(workload: Workload, to: Bytes, source: Bytes) -> Job | None:
        if min(workload.source.strides + workload.destination.strides) < 0:
            return None

        def make_view(buffer: Bytes, side: Side) -> Any:
            items = torch.from_numpy(buffer.view(DTYPES[workload.itemsize]))
            return items.as_strided(workload.shape, side.strides, side.offset)

        written, read = make_view(to, workload.destination), make_view(source, workload.source)
        return make_loop_job(lambda: written.copy_(read), lambda: to)

    return prepare


def make_jax_factory(_threads: int) -> JobFactory:
    """XLA has no strides, so the view is a slice of a dense array. It is compiled beforehand."""
    jax = importlib.import_module("jax")
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)

    def prepare(workload: Workload, to: Bytes, source: Bytes) -> Job | None:
        shape, strides = workload.shape, workload.source.strides
        strided_axes = [axis for axis in range(len(shape)) if strides[axis]]
        order = sorted(strided_axes, key=lambda axis: -abs(strides[axis]))
        if workload.destination != row_major(shape) or not order:
            return None
        pitches = [abs(strides[axis]) for axis in order[:-1]] + [1]
        steps = [1] * (len(order) - 1) + [abs(strides[order[-1]])]
        limits = [(shape[axis] - 1) * step + 1 for axis, step in zip(order, steps, strict=True)]
        dense = limits[:1]
        for outer, inner, limit in zip(pitches, pitches[1:], limits[1:], strict=False):
            if outer % inner or outer // inner < limit:
                return None
            dense.append(outer // inner)
        lowest = workload.source.offset + sum((shape[a] - 1) * min(strides[a], 0) for a in order)
        dtype = DTYPES[workload.itemsize]
        used = source.view(dtype)[lowest:]
        base = jax.device_put(np.pad(used, (0, dense[0] * pitches[0] - used.size)).reshape(dense))

        def make_view(_recycled: Any, array: Any) -> Any:
            array = jax.lax.slice(array, [0] * len(order), limits, steps)
            array = jax.lax.rev(array, [i for i, axis in enumerate(order) if strides[axis] < 0])
            array = array.transpose([order.index(axis) for axis in strided_axes])
            return jax.lax.broadcast_in_dim(array, shape, strided_axes)

        # Each result is donated to the next call, which then allocates nothing.
        last_result = [jax.numpy.array(to.view(dtype).reshape(shape))]
        compiled = (
            jax.jit(make_view, donate_argnums=0, keep_unused=True)
            .lower(*last_result, base)
            .compile()
        )

        def call() -> None:
            last_result[0] = compiled(last_result[0], base).block_until_ready()

        return make_loop_job(call, lambda: np.asarray(last_result[0]).reshape(-1).view(np.uint8))

    return prepare


def find_installed_baselines(threads: int) -> dict[str, JobFactory]:
    """Keyed by name and version. NumPy comes first, and always uses one thread."""
    baselines: dict[str, JobFactory] = {f"NumPy {np.__version__}": make_numpy_job}
    for name, module, make_factory in [
        ("PyTorch", "torch", make_torch_factory),
        ("JAX", "jax", make_jax_factory),
    ]:
        if importlib.util.find_spec(module):
            version = importlib.import_module(module).__version__.split("+")[0]
            baselines[f"{name} {version}"] = make_factory(threads)
    return baselines
