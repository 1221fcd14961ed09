"""JAX. Its arrays never change and show no strides, so only shapes and values are checked."""

import jax
import numpy as np
from stridewise_adapter import Adapter

OPS = {
    "permute": "jnp.transpose(x, axes)",
    "transpose": "jnp.swapaxes(x, axis0, axis1)",
    "move_axis": "jnp.moveaxis(x, source, destination)",
    "slice": "x[key]",
    "select": "x[key]",
    "index": "x[key]",
    "flip": "jnp.flip(x, axis)",
    "squeeze": "jnp.squeeze(x, axis)",
    "unsqueeze": "jnp.expand_dims(x, axis)",
    "broadcast_to": "jnp.broadcast_to(x, shape)",
    "broadcast_with": "jnp.broadcast_to(x, jnp.broadcast_shapes(x.shape, shape))",
    "reshape": "jnp.reshape(x, shape)",
    "diagonal": "jnp.diagonal(x, offset, axis0, axis1)",
}

Adapter(
    library="jax",
    version=jax.__version__,
    imports="import jax.numpy as jnp",
    base="jnp.asarray(data.reshape(shape))",
    ops=OPS,
    asks={"read": "x"},
    describe=lambda x, base: {"shape": x.block_until_ready().shape},
    to_numpy=np.asarray,
    refusals=(ValueError, IndexError, TypeError, ArithmeticError, jax.errors.JaxRuntimeError),
    dialect={
        "itemsizes": [1, 2, 4],  # Wider ones need a global switch.
        "copies": list(OPS),
        "lenient": ["clamped_index"],
    },
).serve()
