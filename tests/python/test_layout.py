import copy
import pickle
import random

import numpy as np
import pytest

import stridewise as sw
from stridewise import Layout, LayoutError

BASE = Layout((2, 3, 4))


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        (Layout((2, 3), (1, 2), 5), "(2,3):(1,2)+5"),
        (Layout([np.int8(2)], offset=3), "(2):(1)+3"),
        (Layout.row_major(()), "():()+0"),
        (Layout.column_major((2, 3, 4)), "(2,3,4):(1,2,6)+0"),
        (Layout.batched_column_major((2, 3, 4)), "(2,3,4):(12,1,3)+0"),
        (Layout.channels_last((2, 3, 4, 5)), "(2,3,4,5):(60,1,15,3)+0"),
        (Layout.axis_order((2, 3, 4), (1, 2, 0)), "(2,3,4):(1,8,2)+0"),
        (Layout.padded_rows((2, 3, 4), 8), "(2,3,4):(24,8,1)+0"),
        (Layout.with_strides((2, 3), (-3, 1)), "(2,3):(-3,1)+3"),
        (BASE.as_strided((3, 2), (5, 2), 1), "(3,2):(5,2)+1"),
        (BASE.permute(2, 0, 1), "(4,2,3):(1,12,4)+0"),
        (BASE.permute(sw.inverse_permutation([2, 0, 1])), "(3,4,2):(4,1,12)+0"),
        (BASE.permute(np.argsort([1, 2, 0])), "(4,2,3):(1,12,4)+0"),
        (BASE.view([np.int64(4), 6]), "(4,6):(6,1)+0"),
        (BASE.view(np.array(24)), "(24):(1)+0"),
        (BASE.transpose(0, -1), "(4,3,2):(1,4,12)+0"),
        (BASE.move_axis(0, 2), "(3,4,2):(4,1,12)+0"),
        (BASE.slice(2, step=-2), "(2,3,2):(12,4,-2)+3"),
        (BASE.slice(2, 1, 3), "(2,3,2):(12,4,1)+1"),
        (BASE.select(1, 2), "(2,4):(12,1)+8"),
        (BASE.flip(1), "(2,3,4):(12,-4,1)+8"),
        (BASE.unsqueeze(1).unsqueeze(0).squeeze(2).squeeze(), "(2,3,4):(12,4,1)+0"),
        (BASE.broadcast_to(5, 2, 3, 4), "(5,2,3,4):(0,12,4,1)+0"),
        (BASE.broadcast_with((5, 1, 1, 1)), "(5,2,3,4):(0,12,4,1)+0"),
        (BASE.view(-1), "(24):(1)+0"),
        (BASE.flatten(1), "(2,12):(12,1)+0"),
        (BASE.unflatten(2, (2, -1)), "(2,3,2,2):(12,4,2,1)+0"),
        (BASE.diagonal(1, 2, offset=1), "(2,3):(12,5)+1"),
        (BASE.unfold(2, 2, 2), "(2,3,2,2):(12,4,2,1)+0"),
        (BASE.reinterpret(4, 8), "(2,3,2):(6,2,1)+0"),
        (BASE.coalesce(), "(24):(1)+0"),
        (sw.coalesce(sw.broadcast([BASE, Layout((4,))]))[1], "(6,4):(0,1)+0"),
        (sw.kv_layout((2, 4, 8), "hnd", axes="nhd"), "(2,4,8):(8,16,1)+0"),
        (sw.kv_shard(BASE, 1, 2, token=0, head=2, dimension=1), "(2,3,2):(12,4,1)+2"),
    ],
)
def test_construction_and_operations(layout, text):
    assert str(layout) == text


def test_queries():
    layout = Layout((2, 3), (1, 2), 5)
    assert (layout.shape, layout.strides, layout.offset) == ((2, 3), (1, 2), 5)
    assert (layout.ndim, layout.size, layout.required_size) == (2, 6, 11)
    assert (layout.lowest_address, layout.highest_address) == (5, 10)
    assert (layout.is_c_contiguous, layout.is_f_contiguous, layout.is_dense) == (False, True, True)
    assert (layout.memory_order, layout.strides_descend) == ((1, 0), False)
    assert layout.address((1, -1)) == 10
    assert layout.addresses().tolist() == [[5, 7, 9], [6, 8, 10]]
    assert Layout((0,)).lowest_address is None
    assert sw.validate_kv_cache([BASE, BASE]) == (2, 3, 4)
    assert sw.kv_format([BASE], token=1, head=0) == "HND"


def test_overlap():
    assert Layout((4, 4), (3, 4)).find_self_overlap() is None
    assert set(Layout((2, 2), (1, 1)).find_self_overlap()) == {(0, 1), (1, 0)}
    assert BASE.find_index(23) == (1, 2, 3)
    assert BASE.find_index(24) is None
    even, odd = Layout((2,), (2,)), Layout((1,), offset=1)
    assert even.find_overlap(odd) is None
    assert even.find_overlap(odd, itemsize=4, other_itemsize=8) == ((1,), (0,))
    with pytest.raises(LayoutError, match="a_item_size must be at least 1, not 0"):
        even.find_overlap(odd, itemsize=0)
    with pytest.raises(sw.UndecidedError):
        Layout((9, 9, 9), (1009, 1103, 1301)).find_self_overlap(max_steps=0)


def test_layout_has_value_semantics():
    layout = BASE[:1, ::-1]
    for same in pickle.loads(pickle.dumps(layout)), copy.deepcopy(layout), eval(repr(layout)):
        assert same == layout
        assert hash(same) == hash(layout)
    other = Layout(layout.shape, (99, -4, 1), 8)
    assert other != layout != "a layout"
    assert other.equivalent(layout)


def test_indexing_matches_numpy():
    rng = random.Random(0)
    bounds = [None, None, 0, 1, -1, 2, -3, 5, 2**63, -(2**70)]
    array = np.arange(BASE.size).reshape(BASE.shape)
    rejected_count = 0
    for _ in range(3000):
        key = tuple(
            rng.choice(
                [None, ..., np.int8(1), rng.randint(-4, 4), *[slice(*rng.choices(bounds, k=3))] * 4]
            )
            for _ in range(rng.randint(0, 4))
        )
        try:
            expected = array[key]
        except (IndexError, ValueError):
            rejected_count += 1
            with pytest.raises(LayoutError):
                BASE[key]
        else:
            assert np.array_equal(BASE[key].addresses(), expected), key
            assert np.array_equal(BASE[key].view_of(array), expected), key
    assert 300 < rejected_count < 1500


@pytest.mark.parametrize("key", [True, 1.0, [0, 1], "a", slice(0.5), np.array([0, 1])])
def test_rejects_unsupported_index_types(key):
    with pytest.raises(TypeError):
        BASE[key]


def test_errors_have_a_code_and_a_message():
    with pytest.raises(ValueError, match=r"^cannot broadcast \(2,3\) to \(2,4\)") as caught:
        Layout((2, 3)).broadcast_to(2, 4)
    assert pickle.loads(pickle.dumps(caught.value)).code == "shape_mismatch"
    for index in 2, 2**64:
        with pytest.raises(IndexError):
            BASE[index]


@pytest.mark.parametrize(
    "call",
    [
        lambda n: Layout((n,)),
        lambda n: Layout((2,), [n]),
        lambda n: Layout((2,), offset=n),
        lambda n: Layout.padded_rows((2, 2), n),
        lambda n: BASE.view(n),
        lambda n: BASE.view((n, 1)),
        lambda n: BASE.select(0, n),
        lambda n: BASE.squeeze(n),
        lambda n: BASE.find_index(n),
        lambda n: sw.kv_shard(BASE, 0, 1, token=0, head=n),
    ],
)
@pytest.mark.parametrize("number", [2**70, -(2**63) - 1, np.uint64(2**63)])
def test_an_integer_beyond_int64_is_an_overflow(call, number):
    with pytest.raises(LayoutError, match="outside the range") as caught:
        call(number)
    assert caught.value.code == "overflow"


def test_kv_functions_need_their_axes():
    pages = Layout((100, 2, 8, 16, 128))
    assert sw.kv_shard(pages, 1, 2, axes="FlashInfer_HND").shape == (100, 2, 4, 16, 128)
    assert sw.kv_format([pages], axes="flashinfer_hnd") == "HND"
    latent = Layout((100, 64, 576))
    assert sw.kv_shard(latent, 1, 2, axes="mla") == latent
    assert sw.kv_shard(latent, 1, 2, token=1, head=sw.NO_HEAD_AXIS) == latent
    for axes in {}, {"token": 1}, {"head": 1}, {"axes": "nhd", "head": 1}:
        with pytest.raises(TypeError, match="pass either axes"):
            sw.kv_shard(pages, 1, 2, **axes)
    with pytest.raises(LayoutError, match=r"vllm_paged_value, not vllm$"):
        sw.kv_format([pages], axes="vllm")
    with pytest.raises(LayoutError, match="overlap"):
        sw.validate_kv_cache([Layout((16, 8, 64), (0, 0, 0))])


def test_the_layout_of_an_array():
    base = np.zeros((2, 3, 4), np.int16)
    view = base[1, ::-1, 1::2]
    assert Layout.of(view) == Layout((3, 2), (-4, 2), 8)
    assert Layout.of(view, base=base) == BASE[1, ::-1, 1::2]
    assert Layout.of(b"abc") == Layout((3,))
    for outside in base[0], base[1, 1:]:
        with pytest.raises(LayoutError, match="within the base"):
            Layout.of(view, base=outside)

    field = np.zeros(5, "u1,i4")["f1"]
    assert Layout.of(field, in_bytes=True) == Layout((5, 4), (5, 1))
    with pytest.raises(LayoutError, match="in_bytes"):
        Layout.of(field)


def test_a_view_needs_enough_contiguous_storage():
    for storage in np.zeros(23), np.zeros(48)[::2]:
        with pytest.raises(LayoutError):
            BASE.view_of(storage)
    assert not BASE.view_of(bytes(24)).flags.writeable
    storage = bytearray(24)
    BASE[1, 2, 3].view_of(storage)[()] = 7
    assert storage[23] == 7
