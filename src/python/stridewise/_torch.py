"""PyTorch tensors. Their DLPack export drops the negative bit, and checks no storage."""

import sys
from functools import cache
from operator import mul
from typing import Any, TypeAlias

from stridewise._errors import LayoutError
from stridewise._use import ADDRESS, LAYOUT, READ, VIEW

ArrayMetadata: TypeAlias = tuple[int, Any, Any, str, int, bool, object, object]
"""The address, shape, strides, dtype name, item size, writability, address space and owner."""

# The placeholder address of a storage that has no memory.
_PLACEHOLDER_ADDRESS = 4096


def describe_tensor(tensor: Any, name: str, use: int) -> ArrayMetadata:
    torch = sys.modules["torch"]
    if tensor.layout is not torch.strided or tensor.is_nested:
        raise TypeError(f"{name} is a sparse or nested tensor, which has no strides")
    address_space = None if tensor.is_cpu else tensor.device
    if use != LAYOUT and address_space is not None:
        raise LayoutError(
            f"{name} is on the device {tensor.device}, not on the CPU", "bad_argument"
        )
    if use not in (ADDRESS, LAYOUT):
        tensor = _get_plain_tensor(torch, tensor, name, use)

    storage, address = _get_storage(torch, tensor)
    shape, strides, offset = tuple(tensor.shape), tensor.stride(), tensor.storage_offset()
    type_name, item_size = _describe_dtype(tensor.dtype)
    owner = tensor if storage is None else storage
    if use != LAYOUT:
        required_bytes = _get_required_size(shape, strides, offset) * item_size
        if required_bytes > (storage_bytes := storage.nbytes() if address else 0):
            raise BufferError(
                f"{name} needs {required_bytes} bytes, but has {storage_bytes} bytes of storage: "
                "it is a fake tensor or a wrapper subclass, or its storage was freed"
            )
    elif not address:
        address, address_space = _PLACEHOLDER_ADDRESS, id(owner)
    if use == VIEW and address:
        # This makes the storage non-resizable, so that resize_() raises instead of freeing it.
        torch.empty(0, dtype=torch.uint8, device="cpu").set_(storage).numpy()
    address += offset * item_size
    return address, shape, strides, type_name, item_size, True, address_space, owner


def record_write(tensor: Any) -> None:
    """Makes autograd reject a backward pass that needs the tensor's earlier values."""
    sys.modules["torch"].autograd.graph.increment_version(tensor)


def _get_plain_tensor(torch: Any, tensor: Any, name: str, use: int) -> Any:
    """Returns a tensor whose values are exactly the bytes in its memory."""
    # unpack_dual() takes longer than a small copy, so it is called only within a dual level.
    forward_ad = torch.autograd.forward_ad
    if tensor.requires_grad or (
        forward_ad._current_level >= 0 and forward_ad.unpack_dual(tensor).tangent is not None
    ):
        raise BufferError(f"{name} requires a gradient or has a tangent; pass {name}.detach()")
    if tensor.is_quantized:
        raise TypeError(f"{name} is quantized, so its memory does not hold its values")
    if not (tensor.is_neg() or tensor.is_conj()):
        return tensor
    if use == READ:
        return tensor.resolve_conj().resolve_neg()
    raise BufferError(
        f"{name} has the negative or conjugate bit set, so its memory does not hold its values"
    )


def _get_storage(torch: Any, tensor: Any) -> tuple[Any, int]:
    """Returns the storage, if any, and its address, which is 0 if it holds no values."""
    storage = None
    try:
        storage = tensor.untyped_storage()
        is_wrapper = type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__
        return storage, 0 if is_wrapper else storage.data_ptr()
    except RuntimeError:  # Functional, batched and zero tensors.
        return storage, 0


@cache
def _describe_dtype(dtype: Any) -> tuple[str, int]:
    return str(dtype).removeprefix("torch."), dtype.itemsize


def _get_required_size(shape: tuple[int, ...], strides: tuple[int, ...], offset: int) -> int:
    """PyTorch's strides are never negative."""
    return 0 if 0 in shape else offset + 1 + sum(map(mul, shape, strides)) - sum(strides)
