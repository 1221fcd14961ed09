"""PyTorch tensors as arguments. `./dev test frameworks` runs this directory."""

import ml_dtypes
import numpy as np
import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.autograd import forward_ad
from torch.testing._internal.two_tensor import TwoTensor

import stridewise as sw


@pytest.mark.parametrize("dtype", [torch.bool, torch.int16, torch.bfloat16, torch.complex64])
def test_copies_views(dtype):
    source = torch.arange(24).to(dtype).reshape(4, 6)[1:, ::2]
    destination = torch.zeros(4, 3, dtype=dtype)[1:].T
    sw.copyto(destination, source)
    assert torch.equal(destination, source)
    assert sw.shares_memory(source, source[1, 1])
    assert not sw.shares_memory(source[0], source[1])
    sw.copyto(destination[:0], source[:0])


def test_bfloat16_becomes_the_type_of_ml_dtypes():
    assert sw.ascontiguousarray(torch.ones(2, dtype=torch.bfloat16)).dtype == ml_dtypes.bfloat16


def test_a_source_with_the_negative_or_conjugate_bit_gives_its_values():
    conjugate = torch.tensor([1 + 2j, 3 + 4j]).conj()
    assert sw.ascontiguousarray(conjugate).tolist() == [1 - 2j, 3 - 4j]
    destination = np.zeros(2, np.float32)
    sw.copyto(destination, conjugate.imag)
    assert destination.tolist() == [-2, -4]
    assert sw.shares_memory(conjugate, conjugate.imag)


def test_rejects_a_destination_or_storage_with_the_negative_bit():
    base = torch.zeros(1, dtype=torch.complex64)
    with pytest.raises(BufferError, match="dst has the negative"):
        sw.copyto(base.conj().imag, torch.ones(1))
    with pytest.raises(BufferError, match="storage has the negative"):
        sw.Layout(()).view_of(base.conj().imag)
    assert base.tolist() == [0]


def test_a_copy_increments_the_version_counter():
    weight, x = torch.ones(2, requires_grad=True), torch.tensor([1.0, 2.0])
    loss = (weight * x).sum()
    sw.copyto(x[1:], torch.tensor([20.0]))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_rejects_tensors_that_autograd_tracks():
    with pytest.raises(BufferError, match="requires a gradient"):
        sw.copyto(torch.zeros(2, requires_grad=True), torch.ones(2))
    with forward_ad.dual_level(), pytest.raises(BufferError, match="tangent"):
        sw.copyto(forward_ad.make_dual(torch.zeros(2), torch.ones(2)), torch.ones(2))


def test_a_copy_leaves_a_lazy_clone_unchanged():
    tensor = torch.zeros(2)
    clone = torch._lazy_clone(tensor)
    sw.copyto(tensor, torch.ones(2))
    assert (tensor.tolist(), clone.tolist()) == ([1, 1], [0, 0])


def test_results_outlive_a_resize():
    tensor = torch.arange(4.0)
    array = sw.ascontiguousarray(tensor)
    assert not sw.shares_memory(array, tensor)
    tensor.resize_(10**6).zero_()
    assert array.tolist() == [0, 1, 2, 3]

    view = sw.Layout((2,)).view_of(tensor)
    assert sw.shares_memory(view, tensor)
    with pytest.raises(RuntimeError, match="not resizable"):
        tensor.resize_(10**7)


def make_fake_tensor():
    with FakeTensorMode():
        return torch.empty(8)[2:]


def make_freed_tensor():
    tensor = torch.ones(8)[2:]
    tensor.untyped_storage().resize_(0)
    return tensor


@pytest.mark.parametrize(
    "make_tensor",
    [
        lambda: TwoTensor(torch.ones(8), torch.ones(8))[2:],
        lambda: torch._efficientzerotensor(8)[2:],
        make_fake_tensor,
        make_freed_tensor,
    ],
)
def test_a_tensor_without_storage_has_only_a_layout(make_tensor):
    tensor, array = make_tensor(), np.zeros(6, np.float32)
    for arguments in (array, tensor), (tensor, array):
        for function in sw.copyto, sw.shares_memory:
            with pytest.raises(BufferError, match="has 0 bytes of storage"):
                function(*arguments)
    assert sw.Layout.of(tensor) == sw.Layout((6,))


DEVICES = ["cpu", "meta", *(["cuda"] if torch.cuda.is_available() else [])]


@pytest.mark.parametrize("device", DEVICES)
def test_the_layout_of_any_tensor(device):
    base = torch.zeros(3, 4, device=device, requires_grad=True)
    assert sw.Layout.of(base.T[1:]) == sw.Layout((3, 3), (1, 4))
    assert sw.Layout.of(base.T[1:], base=base) == sw.Layout((3, 3), (1, 4), 1)
    with pytest.raises(sw.LayoutError, match="within the base"):
        sw.Layout.of(base, base=torch.zeros_like(base))


def test_rejects_tensors_without_strided_host_memory():
    with pytest.raises(sw.LayoutError, match="not on the CPU"):
        sw.ascontiguousarray(torch.zeros(2, device="meta"))
    with pytest.raises(TypeError, match="sparse"):
        sw.Layout.of(torch.eye(2).to_sparse())
