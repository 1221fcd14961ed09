"""The bundled adapters that need no heavy library, against the real libraries."""

import subprocess
import sys

import pytest
from command import ROOT, check, get_signatures, is_sanitized, make_case

KNOWN = ROOT / "src" / "adapters" / "known"


@pytest.fixture(scope="module")
def numpy_report():
    status, report = check("numpy", "--cases", 50_000, "--known", KNOWN / "numpy.jsonl")
    assert (status, report["findings"], report["fixed"], report["unchecked"]) == (0, [], [], [])
    return report


def test_numpy_has_only_known_failures(numpy_report):
    assert "copy:wrong:overlapping_copy" in get_signatures(numpy_report["known"])
    assert all(
        counts["run"] > 1000 and counts["unsupported"] == 0 for counts in numpy_report["ops"]
    )


def test_reproducer_output_matches_reply(numpy_report):
    for finding in numpy_report["known"]:
        process = subprocess.run(
            [sys.executable, "-c", finding["snippet"]], capture_output=True, text=True
        )
        actual = finding["actual"]
        if actual["status"] == "rejected":
            assert actual["message"] in process.stderr
        elif "storage" in actual:
            assert process.stdout.strip("[]\n").split() == list(map(str, actual["storage"]))
        else:
            assert process.stdout.startswith(str(tuple(actual["shape"])))


def test_detects_xtensor_bugs():
    # Some of them damage memory, so what else a run finds varies.
    status, report = check("xtensor", "--cases", 10_000)
    assert (status, report["errors"]) == (1, [])
    assert {"index:wrong:negative_indices", "broadcast_to:accepted:shape_mismatch"} <= set(
        get_signatures(report["findings"])
    )
    assert all("xt::" in f["snippet"] for f in report["findings"] if f["kind"] != "crash")


def test_out_of_bounds_view_of_copy_is_attributed_to_its_step():
    """The second index is wrong, but may find the correct values in freed memory."""
    if is_sanitized():
        pytest.skip("the sanitizer turns that read into a crash")
    all_but_last = {"start": None, "stop": -1, "step": None}
    indirect = make_case(
        [1, 4],
        {"op": "index", "items": ["new_axis", 0]},
        {"op": "broadcast_to", "shape": [2, 13, 4]},
        {"op": "index", "items": [-1, all_but_last]},
        {"op": "broadcast_to", "shape": [12, 4]},
        {"op": "permute", "axes": [1, 0]},
        {"op": "diagonal", "axis0": 0, "axis1": 1, "offset": -2},
        ask="read",
    )
    direct = make_case([2, 1], {"op": "index", "items": [-1]})
    _, report = check("xtensor", "--replay", "-", stdin=f"{indirect}\n{direct}")
    assert get_signatures(report["findings"]) == ["index:wrong:negative_indices"]


@pytest.mark.parametrize(
    ("line", "replacement"),
    [
        ("x.transpose(axes)", "x.transpose([a % 2**30 if a >= 2**30 else a for a in axes])"),
        ("x.diagonal(offset,", "x.diagonal(offset % 2**30 if offset > 0 else offset,"),
        ("x, byte_offset,", "x, byte_offset if x.size else 0,"),
    ],
)
def test_bundled_baselines_detect_a_wider_numpy_bug(line, replacement):
    source = (KNOWN.parent / "python" / "numpy_adapter.py").read_text()
    assert source.count(line) == 1
    command = ["--", sys.executable, "-c", source.replace(line, replacement)]
    status, report = check("--cases", 1, "--known", KNOWN / "numpy.jsonl", *command)
    assert status == 1 and "regression" in report["findings"][0]
