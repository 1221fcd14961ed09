"""PyTorch, on the device that the first argument names."""

import sys
from typing import Any

import torch
from stridewise_adapter import Adapter, Message

DEVICE = str(torch.device(sys.argv[1] if len(sys.argv) > 1 else "cpu"))
torch.empty(0, device=DEVICE)  # A missing device is a startup error, not a rejection of each case.


def describe(x: Any, base: Any) -> Message:
    return {
        "shape": tuple(x.shape),
        "strides": x.stride(),
        "offset": x.storage_offset(),
        "c_contiguous": x.is_contiguous(),
    }


Adapter(
    library="torch",
    version=torch.__version__,
    imports="import torch",
    base=f"torch.tensor(data, device={DEVICE!r}).reshape(shape)",
    ops={
        "as_strided": "x.as_strided(shape, strides, offset)",
        "permute": "x.permute(axes)",
        "transpose": "x.transpose(axis0, axis1)",
        "move_axis": "x.movedim(source, destination)",
        "slice": "torch.ops.aten.slice(x, axis, start, stop, 1 if step is None else step)",
        "select": "x.select(axis, index)",
        "index": "x[key]",
        "flip": "x.flip(axis)",
        "squeeze": "x.squeeze() if axis is None else x.squeeze(axis)",
        "unsqueeze": "x.unsqueeze(axis)",
        "broadcast_to": "x.expand(shape)",
        "broadcast_with": "x.expand(torch.broadcast_shapes(x.shape, shape))",
        "view": "x.view(shape)",
        "reshape": "x.reshape(shape)",
        "flatten": "x.flatten(first_axis, last_axis)",
        "unflatten": "x.unflatten(axis, shape)",
        "diagonal": "x.diagonal(offset, axis0, axis1)",
        "unfold": "x.unfold(axis, size, step)",
    },
    asks={"read": "x.contiguous()", "write": "x.fill_(value)", "copy": "x.copy_(y)"},
    describe=describe,
    to_numpy=lambda x: x.cpu().numpy(),
    refusals=(RuntimeError, ValueError, IndexError, TypeError, OverflowError),
    show="print(x.shape, x.stride(), x.storage_offset(), x.is_contiguous())",
    dialect={
        "copies": ["flip", "flatten"],
        "lacks": ["negative_strides", "negative_steps", "overlapping_copy", "empty_unflatten"],
        "lenient": ["squeeze_any_extent", "scalar_axes", "broadcast_minus_one", "huge_empty"],
    },
).serve()
