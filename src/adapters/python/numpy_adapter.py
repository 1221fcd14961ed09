"""NumPy. Its strides and offsets count bytes."""

from typing import Any

import numpy as np
from stridewise_adapter import Adapter, Message

VERSION = np.lib.NumpyVersion(np.__version__)

OPS = {
    "as_strided": "np.ndarray(shape, x.dtype, x, byte_offset, byte_strides)",
    "permute": "x.transpose(axes)",
    "transpose": "x.swapaxes(axis0, axis1)",
    "move_axis": "np.moveaxis(x, source, destination)",
    "slice": "x[key]",
    "select": "x[key]",
    "index": "x[key]",
    "flip": "np.flip(x, axis)",
    "squeeze": "x.squeeze(axis)",
    "unsqueeze": "np.expand_dims(x, axis)",
    "broadcast_to": "np.broadcast_to(x, shape)",
    "broadcast_with": "np.broadcast_to(x, np.broadcast_shapes(x.shape, shape))",
    "reshape": "x.reshape(shape)",
    "diagonal": "x.diagonal(offset, axis0, axis1)",
    "unfold": "np.lib.stride_tricks.sliding_window_view(x, size, axis)[key]",
    "reinterpret": "x.view('i%d' % to_size)",
}
if VERSION >= "2.1.0":
    OPS["view"] = "x.reshape(shape, copy=False)"


def describe(x: Any, base: Any) -> Message:
    size, flags = x.itemsize, x.flags
    return {
        "shape": x.shape,
        "strides": [stride // size for stride in x.strides],
        "offset": (x.__array_interface__["data"][0] - base.__array_interface__["data"][0]) // size,
        "c_contiguous": flags.c_contiguous,
        "f_contiguous": flags.f_contiguous,
    }


Adapter(
    library="numpy",
    version=np.__version__,
    imports="import numpy as np",
    base="data.reshape(shape)",
    ops=OPS,
    asks={
        "read": "x.copy('C')",
        "write": "x[...] = value",
        "copy": "x[...] = y",
        "overlap": "np.shares_memory(x, y)",
    },
    describe=describe,
    refusals=(ValueError, IndexError, OverflowError, TypeError, RuntimeError),
    show="print(x.shape, x.strides, x.flags.c_contiguous, x.flags.f_contiguous)",
    dialect={
        "ranks": list(range(65 if VERSION >= "2.0.0" else 33)),
        "read_only": ["broadcast_to", "broadcast_with", "diagonal", "unfold"],
        # An offset must lie in the buffer, the shape (-1) means the whole buffer, and the step of
        # a window is a slice's.
        "lacks": [
            "as_strided.wild_unused_strides",
            "as_strided.negative_extents",
            "unfold.negative_steps",
        ],
        # Strides in bytes need not be multiples of the item size.
        "lenient": ["squeeze.scalar_axes", "any_negative_infers", "reinterpret.needs_copy"],
    },
).serve()
