import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from stridewise import Layout, LayoutError
from stridewise.testing import Adapter, assert_conforms, awkward_views, check


def make_layout_adapter(**overrides):
    """The Python class Layout as a subject."""
    return Adapter(
        library="layouts",
        version="1",
        imports="from stridewise import Layout",
        base="Layout(shape)",
        ops={
            "as_strided": "x.as_strided(shape, strides, offset)",
            "permute": "x.permute(axes)",
            "slice": "x.slice(axis, start, stop, step)",
            "index": "x[key]",
            "flip": "x.flip(axis)",
            "view": "x.view(*shape)",
            "diagonal": "x.diagonal(axis0, axis1, offset)",
            "unfold": "x.unfold(axis, size, step)",
            **overrides,
        },
        describe=lambda x, _: {
            "shape": np.array(x.shape, int),
            "strides": x.strides,
            "offset": x.offset,
        },
        dialect={"layout_only": True},
    )


def test_correct_subject_passes():
    report = check(make_layout_adapter(), cases=5000)
    assert report, report.text
    assert report.data["cases"] == 5000


def test_bug_is_shrunk_replayed_and_suppressed(tmp_path):
    faulty = make_layout_adapter(flip="x.flip(axis).flip(axis)")
    with pytest.raises(AssertionError, match=r"\(2\)\.flip\(0\)"):
        assert_conforms(faulty, cases=2000)
    findings = check(faulty, cases=2000).findings
    assert check(faulty, replay=findings).status == 1
    assert check(make_layout_adapter(), replay=findings)

    known = tmp_path / "known.jsonl"
    known.write_text("\n".join(map(json.dumps, findings)))
    assert_conforms(faulty, cases=2000, known=known)
    assert check(faulty, replay=known).status == 1


def test_a_command_is_checked_in_other_processes():
    program = """from stridewise_adapter import Adapter
Adapter("aborts", "1", imports="import os", base="shape", describe=lambda x, _: {"shape": x},
        ops={"flip": "os.abort() if axis < 0 else x"},
        dialect={"layout_only": True, "lacks": ["checks"]}).serve()"""
    with pytest.raises(AssertionError, match="flip:crash:negative_axes"):
        assert_conforms([sys.executable, "-c", program], cases=300, jobs=2)
    assert check([sys.executable, "-c", program.replace("os.abort()", "x")], cases=300)
    with pytest.raises(LayoutError, match="before its greeting"):
        check(["false"])
    with pytest.raises(TypeError, match="list of arguments"):
        check("false")


def test_a_check_restores_the_signal_handlers():
    program = f"""import pathlib, re
from stridewise.testing import Adapter, check
def is_caught():
    mask = re.search(r"SigCgt:\\s*(\\w+)", pathlib.Path("/proc/self/status").read_text())[1]
    return bool(int(mask, 16) >> {signal.SIGSEGV - 1} & 1)
during = set()
def describe(x, _):
    during.add(is_caught())
    return {{"shape": x}}
assert check(Adapter("a", "1", "shape", {{}}, describe, dialect={{"layout_only": True}}), cases=5)
print(during, is_caught())"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"{True} False\n"


class StubSubject:
    def __init__(self, answer, greeting=None):
        self.answer, self.greeting = answer, greeting or make_layout_adapter().greeting


def test_a_broken_subject_never_passes():
    assert check(StubSubject(lambda case: {}), cases=50).status == 2
    assert check(make_layout_adapter(), seconds=float("nan")).status == 2
    with pytest.raises(ZeroDivisionError):
        check(StubSubject(lambda case: 1 // 0))
    with pytest.raises(LayoutError, match="invalid greeting"):
        check(StubSubject(None, dict))


def test_awkward_views_cover_each_layout_class():
    views = list(awkward_views())
    layouts = [Layout.of(view) for view in views]
    assert len(views) == 200
    assert max(view.ndim for view in awkward_views(3000)) <= 32
    assert not any(view.flags.writeable for view in views)
    for kind in (
        lambda x: x.size == 0,
        lambda x: x.size > 4000,
        lambda x: x.ndim > 3,
        lambda x: x.size > 1 and min(x.strides) < 0,
        lambda x: x.find_self_overlap(),
        lambda x: not x.is_dense,
        lambda x: not x.strides_descend,
    ):
        assert sum(map(bool, map(kind, layouts))) >= 3
    assert layouts == [Layout.of(view) for view in awkward_views()]
    assert layouts != [Layout.of(view) for view in awkward_views(seed=2)]


@pytest.mark.parametrize("options", [{"ndim": 0}, {"ndim": 2}, {"ndim": 7}, {"shape": (3, 50)}])
def test_awkward_views_respect_options(options):
    views = list(awkward_views(50, "i2", writable=True, **options))
    assert len(views) == 50
    for view in views:
        assert (view.dtype, view.ndim) == ("i2", options.get("ndim", 2))
        assert view.shape == options.get("shape", view.shape)
        view[...] = -1
        assert np.count_nonzero(view.base == -1) == view.size
