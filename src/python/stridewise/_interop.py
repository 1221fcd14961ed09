"""Arrays other than NumPy's own. The extension module calls these functions."""

import copy
import sys
from functools import lru_cache
from typing import Any

import numpy as np

from stridewise import _core, _torch
from stridewise._errors import LayoutError
from stridewise._use import VIEW

_OTHER, _TENSOR, _MLX_ARRAY, _OVERRIDING_SUBCLASS = range(4)


@lru_cache
def _classify_type(array_type: type) -> int:
    """Imports nothing: a library that is not loaded has no arrays."""
    if issubclass(array_type, getattr(sys.modules.get("torch"), "Tensor", ())):
        return _TENSOR
    if issubclass(array_type, getattr(sys.modules.get("mlx.core"), "array", ())):
        return _MLX_ARRAY
    if (
        issubclass(array_type, np.ndarray)
        and getattr(array_type, "__array_function__", None) is not np.ndarray.__array_function__
    ):
        return _OVERRIDING_SUBCLASS
    return _OTHER


def may_reallocate(array: Any) -> bool:
    """Whether the array's library may free its memory while the array is alive."""
    return _classify_type(array.__class__) in (_TENSOR, _MLX_ARRAY)


def export_array(array: Any, name: str, use: int) -> object:
    """Returns a NumPy array, a DLPack capsule or a `_torch.ArrayMetadata`."""
    kind = _classify_type(array.__class__)
    if kind == _TENSOR:
        return _torch.describe_tensor(array, name, use)
    # MLX arrays are values that share buffers. A view is read-only, and holds its own reference to
    # the buffer, which an assignment to `array` would otherwise free.
    is_mlx_view = use == VIEW and kind == _MLX_ARRAY
    if is_mlx_view:
        array = copy.copy(array)
    try:
        buffer = memoryview(array)
        return np.asarray(buffer.toreadonly() if is_mlx_view else buffer)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        if hasattr(array, "__dlpack__"):
            return _export_capsule(array)
        if not isinstance(error, TypeError):
            raise
    type_name = type(array).__name__
    raise TypeError(f"{name} must offer the buffer protocol or DLPack, which {type_name} does not")


def _export_capsule(array: Any) -> object:
    try:
        capsule = array.__dlpack__(max_version=(1, 1), copy=False)
    except TypeError:  # A producer from before DLPack 1.0 takes neither argument.
        capsule = array.__dlpack__()
    if type(capsule).__name__ != "PyCapsule":
        raise TypeError(f"__dlpack__() returned a {type(capsule).__name__}, not a capsule")
    return capsule


def copy_any(dst: Any, src: Any, threads: int) -> None:
    """`copyto`, with the meaning that each library gives an assignment."""
    kind = _classify_type(dst.__class__)
    if _OVERRIDING_SUBCLASS in (kind, _classify_type(src.__class__)):
        _copy_through_override(dst, src, threads)
    elif kind == _MLX_ARRAY:
        # Other arrays, and results that are not evaluated yet, may share the buffer of `dst`.
        unshared = sys.modules["mlx.core"].zeros(dst.shape, dst.dtype)
        _core.copy_memory(unshared, src, threads)
        dst[...] = unshared
    else:
        _core.copy_memory(dst, src, threads)
        if kind == _TENSOR:
            _torch.record_write(dst)


def _copy_through_override(dst: Any, src: Any, threads: int) -> None:
    """Lets a subclass of ndarray, such as an array with units, convert or reject the values."""
    if not isinstance(dst, np.ndarray):
        converted = _core.ascontiguousarray(dst).reshape(_core.Layout.of(dst).shape).copy()
        _copy_through_override(converted, src, threads)
        copy_any(dst, converted, threads)
        return
    if not isinstance(src, np.ndarray):
        src = _core.ascontiguousarray(src).reshape(_core.Layout.of(src).shape)
    if dst.dtype != src.dtype:
        raise TypeError(f"dst has dtype {dst.dtype}, but src has {src.dtype}")
    if _core.Layout.of(dst, in_bytes=True).find_self_overlap():
        raise LayoutError("copy: dst reaches one address twice", "self_overlap")
    # NumPy misses some overlaps between vectors.
    may_overlap = np.may_share_memory(np.asarray(dst), np.asarray(src))
    np.copyto(dst, src.copy() if may_overlap else src, casting="no")
