"""Exact strided layouts, fast strided copies and exact overlap."""

from stridewise import _interop  # noqa: F401 (the extension module calls it)
from stridewise._core import (
    NO_HEAD_AXIS,
    Layout,
    ascontiguousarray,
    broadcast,
    coalesce,
    copyto,
    inverse_permutation,
    kv_format,
    kv_layout,
    kv_shard,
    shares_memory,
    validate_kv_cache,
)
from stridewise._core import version as _version
from stridewise._errors import LayoutError, LayoutIndexError, UndecidedError

__version__: str = _version
__all__ = [
    "NO_HEAD_AXIS",
    "Layout",
    "LayoutError",
    "LayoutIndexError",
    "UndecidedError",
    "ascontiguousarray",
    "broadcast",
    "coalesce",
    "copyto",
    "inverse_permutation",
    "kv_format",
    "kv_layout",
    "kv_shard",
    "shares_memory",
    "validate_kv_cache",
]
