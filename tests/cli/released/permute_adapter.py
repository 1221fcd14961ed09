"""A protocol 1 adapter whose permute applies the inverse permutation."""

from stridewise_adapter import Adapter

Adapter(
    library="mine",
    version="1",
    imports="import numpy as np",
    base="data.reshape(shape)",
    ops={"slice": "x[key]", "permute": "x.transpose(np.argsort(axes))"},
    asks={"read": "x.copy()", "write": "x[...] = value"},
    describe=lambda x, base: {"shape": x.shape},
    dialect={"lacks": ["checks", "permute.negative_axes"]},
).serve()
