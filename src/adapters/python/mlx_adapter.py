"""MLX. Its arrays are lazy and never share a write, so only shapes and values are checked."""

from importlib.metadata import version

import numpy as np
from stridewise_adapter import Adapter

OPS = {
    "as_strided": "mx.as_strided(x, shape, strides, offset)",
    "permute": "mx.transpose(x, axes)",
    "transpose": "mx.swapaxes(x, axis0, axis1)",
    "move_axis": "mx.moveaxis(x, source, destination)",
    "slice": "x[key]",
    "select": "x[key]",
    "index": "x[key]",
    "squeeze": "mx.squeeze(x, axis)",
    "unsqueeze": "mx.expand_dims(x, axis)",
    "broadcast_to": "mx.broadcast_to(x, shape)",
    "broadcast_with": "mx.broadcast_to(x, mx.broadcast_shapes(x.shape, shape))",
    "reshape": "mx.reshape(x, shape)",
    "unflatten": "mx.unflatten(x, axis, shape)",
    "diagonal": "mx.diagonal(x, offset, axis0, axis1)",
}

Adapter(
    library="mlx",
    version=version("mlx"),
    imports="import mlx.core as mx",
    base="mx.array(data.reshape(shape))",
    ops=OPS,
    asks={"read": "mx.contiguous(x)"},
    describe=lambda x, base: {"shape": x.shape},
    to_numpy=np.array,
    refusals=(ValueError, IndexError, TypeError, OverflowError, RuntimeError),
    dialect={
        "copies": list(OPS),
        "lazy": True,
        "max_argument": 2**31 - 1,
        # Its manual leaves strides and indices unchecked, and an offset is unsigned.
        "lacks": ["as_strided.checks", "as_strided.wild_unused_strides", "empty_unflatten"],
        "lenient": ["clamped_index"],
    },
).serve()
