"""A NumPy adapter for slice and permute. Each argument replaces a line: NAME=LINE."""

import sys

from stridewise_adapter import Adapter

IMPORTS = """import numpy as np
def throw(error): raise error
def invert(axes): return np.argsort(np.array(axes, int) % max(len(axes), 1))
"""

lines = {"slice": "x[key]", "permute": "x.transpose(axes)", "read": "x.copy()"}
lines |= dict(argument.split("=", 1) for argument in sys.argv[1:])
read = lines.pop("read")
Adapter(
    library="faulty",
    version="1",
    imports=IMPORTS,
    base="data.reshape(shape)",
    ops=lines,
    asks={"read": read},
    describe=lambda x, _: {"shape": x.shape},
    unsupported=(NotImplementedError,),
    dialect={"lacks": ["checks"]},
).serve()
