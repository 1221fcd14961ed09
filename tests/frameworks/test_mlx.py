import copy

import mlx.core as mx
import numpy as np
import pytest

import stridewise as sw


@pytest.mark.parametrize("dtype", [mx.float32, mx.float16])
def test_a_copy_changes_no_other_array(dtype):
    array = mx.array([1.0, 2.0, 3.0], dtype)
    backup, doubled = copy.deepcopy(array), array * 2
    sw.copyto(array, mx.array([7.0], dtype))
    assert (array.tolist(), backup.tolist(), doubled.tolist()) == ([7] * 3, [1, 2, 3], [2, 4, 6])


def test_a_rejected_copy_writes_nothing():
    array = mx.array([1.0, 2.0])
    with pytest.raises(sw.LayoutError):
        sw.copyto(array, np.zeros(3, np.float32))
    assert array.tolist() == [1, 2]


@pytest.mark.parametrize("convert", [sw.ascontiguousarray, sw.Layout((3,)).view_of])
def test_results_outlive_an_assignment(convert):
    array = mx.array([1.0, 2.0, 3.0])
    result = convert(array)
    array[:] = 0
    mx.eval(array, [mx.ones(3) * 7 for _ in range(4)])
    assert result.tolist() == [1, 2, 3]


def test_a_view_is_read_only():
    assert not sw.Layout((2,)).view_of(mx.ones(2)).flags.writeable
