import json
import subprocess

import pytest
from command import PROGRAM, TEST_DIRECTORY, is_sanitized, make_case, parse_json_lines, run

ENGINES = pytest.mark.parametrize("engine", ["reference", "fast"])
VALID_CASE = make_case([2, 3], ask="read")


@ENGINES
def test_edge_cases(engine):
    path = TEST_DIRECTORY / "edge_cases.jsonl"
    process = run("eval", "--engine", engine, path)
    assert process.returncode == 0, process.stderr
    edge_cases = map(json.loads, path.read_text().splitlines())
    for edge_case, reply in zip(edge_cases, parse_json_lines(process), strict=True):
        assert {key: reply.get(key) for key in edge_case["expect"]} == edge_case["expect"], (
            edge_case["about"]
        )


def normalize_reply(reply):
    strides = zip(reply.get("strides", []), reply.get("shape", []), strict=False)
    return reply | {
        "message": None,
        "strides": [stride for stride, extent in strides if extent != 1],
    }


@pytest.mark.parametrize("overrides", [{}, {"layout_only": True}])
def test_engines_agree_with_the_vectors(overrides):
    greeting = {
        "protocol": 1,
        "ops": ["as_strided", "slice", "view", "reshape", "index", "reinterpret", "broadcast_to"],
        "asks": ["describe", "read", "write", "copy", "overlap"],
        "itemsizes": [1, 3, 8],
    }
    vectors = run("vectors", "--cases", 1500, "--dialect", json.dumps(greeting | overrides))
    expected = [normalize_reply(vector["expect"]) for vector in parse_json_lines(vectors)]
    assert len(expected) == 1500
    for engine in ("reference", "fast"):
        replies = parse_json_lines(run("eval", "--engine", engine, stdin=vectors.stdout))
        assert [normalize_reply(reply) for reply in replies] == expected


@ENGINES
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id":1,', "invalid JSON at column 9"),
        ("[1]", "must be an object"),
        ("[" * 100_000, "nested more than 32 deep"),
        (" " * 2_000_000 + "1", "longer than the limit"),
        (VALID_CASE.encode("utf-16").decode("latin-1"), "UTF-16"),
        (make_case([2], {"op": "twist"}), 'ops[0] has the unknown operation "twist"'),
        (make_case([2], {"op": "select", "axis": 0}), 'ops[0] is missing the field "index"'),
        (VALID_CASE.replace('"shape"', '"form"'), 'missing the field "shape"'),
        (make_case([2], ask="copy"), 'missing the field "source"'),
        (make_case([2], ask="peek"), 'unknown "peek"'),
        (make_case([2, 2**63]), "shape[1] is outside int64"),
        (make_case([2], {"op": "flip", "axis": -(2**63) - 1}), "ops[0].axis is outside int64"),
        (make_case([2.5]), "has a fraction"),
        (make_case([-1]), "the base is invalid"),
        (make_case([2], itemsize=0), "itemsize must be from 1"),
        (make_case([2], itemsize=1), "modulus must be from 1 to 127"),
        (make_case([2**40], {"op": "select", "axis": 0, "index": 1}, ask="read"), "the base has"),
        (make_case([1], {"op": "broadcast_to", "shape": [2**40]}, ask="read"), "the result has"),
        (
            make_case([2], {"op": "reinterpret", "from_size": 8, "to_size": 4}, ask="write"),
            "must be describe",
        ),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_reports_invalid_line_and_continues(engine, line, cause):
    process = run("eval", "--engine", engine, stdin=f"{VALID_CASE}\n\n{line}\n{VALID_CASE}")
    assert process.returncode == 2
    assert process.stderr.startswith("line 3: ") and cause in process.stderr
    assert [reply["values"] for reply in parse_json_lines(process)] == [[0, 1, 2, 3, 4, 5]] * 2


@ENGINES
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (make_case([1], {"op": "broadcast_to", "shape": [2]}, ask="write"), "self_overlap"),
        (make_case([2], ask="copy", source=[{"op": "unsqueeze", "axis": 0}]), "shape_mismatch"),
        (make_case([2], index=[2]), "out_of_bounds"),
    ],
)
def test_rejects_invalid_query(engine, line, reason):
    [reply] = parse_json_lines(run("eval", "--engine", engine, stdin=line))
    assert (reply["status"], reply["reason"]) == ("rejected", reason)


def test_accepts_bom_crlf_and_uppercase():
    line = make_case([2, 3], {"op": "flip", "axis": 1}, ask="read")
    unnormalized = f"\ufeff  {line.upper()}  \r\n \r\n"
    assert (
        run("EVAL", "--engine", "Reference", stdin=unnormalized).stdout
        == run("eval", stdin=line).stdout
        != ""
    )


def test_reports_unreadable_file(tmp_path):
    for path in (tmp_path / "missing", tmp_path):
        process = run("eval", path)
        assert process.returncode == 2 and f"cannot read {path}" in process.stderr


def eval_with_memory_limit(line):
    if is_sanitized():
        pytest.skip("the sanitizer needs terabytes of addresses")
    arguments = ["prlimit", f"--data={200 << 20}", PROGRAM, "eval", "--engine", "fast"]
    return json.loads(subprocess.check_output(arguments, input=line, text=True))


def test_allocation_failure_is_not_a_rejection():
    reply = eval_with_memory_limit(make_case([10**9]))
    assert (reply["status"], reply["message"]) == (
        "error",
        "cannot allocate 4000000000 bytes",
    )


def test_copying_reshapes_use_bounded_memory():
    transpose_and_reshape = [
        {"op": "transpose", "axis0": 0, "axis1": 1},
        {"op": "reshape", "shape": [1024, 2048]},
    ]
    corner = {"op": "index", "items": [0, {"start": 0, "stop": 3, "step": 1}]}
    # Each repetition rotates the 21 bits of a flat index by 10 bits.
    line = make_case([1024, 2048], *transpose_and_reshape * 21, corner, ask="read", itemsize=8)
    assert eval_with_memory_limit(line)["values"] == [0, 1, 2]
