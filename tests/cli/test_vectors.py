"""A dialect is checked here on the exported cases, which are the ones that a check runs."""

import json

import jsonschema
import pytest
from command import ROOT, parse_json_lines, run

OPS = [
    "as_strided",
    "permute",
    "transpose",
    "slice",
    "select",
    "flip",
    "squeeze",
    "unsqueeze",
    "broadcast_to",
    "broadcast_with",
    "view",
    "reshape",
    "diagonal",
    "unfold",
]
GREETING = {
    "protocol": 1,
    "ops": OPS,
    "asks": ["describe", "read", "write", "copy", "overlap"],
    "itemsizes": [2],
}


def generate_steps(dialect):
    """Each step of each case: its operation, the layouts before and after it, and its case."""
    process = run("vectors", "--cases", 2500, "--dialect", json.dumps(GREETING | dialect))
    assert process.returncode == 0, process.stderr
    cases = [vector["case"] for vector in parse_json_lines(process)]
    chains = [(case, case.get(key, [])) for case in cases for key in ("ops", "source")]
    prefixes = (
        json.dumps(case | {"ops": chain[:length], "ask": "describe", "index": None})
        for case, chain in chains
        for length in range(len(chain) + 1)
    )
    replies = iter(parse_json_lines(run("eval", stdin="\n".join(prefixes))))
    for case, chain in chains:
        before = next(replies)
        for op in chain:
            after = next(replies)
            yield op, before, after, case
            before = after


def get_arguments(op, *prefixes):
    values = (value for key, value in op.items() if key != "op" and key.startswith(prefixes))
    return [n for value in values for n in (value if isinstance(value, list) else [value]) if n]


def has_negative(values):
    return any(value < 0 for value in values)


def is_clamped(op, before):
    extent = before["shape"][op["axis"]]
    return any(not -extent <= bound <= extent for bound in get_arguments(op, "start", "stop"))


def get_used_strides(layout):
    pairs = zip(layout.get("strides", []), layout.get("shape", []), strict=False)
    return [stride for stride, extent in pairs if extent > 1]


def is_ok(reply):
    return reply["status"] == "ok"


@pytest.fixture(scope="module")
def unrestricted():
    return list(generate_steps({}))


EXCLUSIONS = {
    "steps": ({"lacks": ["steps"]}, lambda op, *_: op.get("step") not in (None, 1)),
    "negative_steps": (
        {"lacks": ["negative_steps"]},
        lambda op, *_: has_negative(get_arguments(op, "step")),
    ),
    "negative_strides": (
        {"lacks": ["negative_strides"]},
        lambda op, b, a, c: has_negative(get_used_strides(a)),
    ),
    "negative strides as arguments of a copy": (
        {"lacks": ["negative_strides"], "copies": ["as_strided"]},
        lambda op, *_: has_negative(get_used_strides(op)),
    ),
    "negative_axes": (
        {"lacks": ["negative_axes"]},
        lambda op, *_: has_negative(get_arguments(op, "ax")),
    ),
    "negative_indices": (
        {"lacks": ["negative_indices"]},
        lambda op, *_: has_negative(get_arguments(op, "index", "start", "stop")),
    ),
    "negative_extents": (
        {"lacks": ["negative_extents"]},
        lambda op, *_: has_negative(get_arguments(op, "shape")),
    ),
    "out_of_range_slices": (
        {"lacks": ["out_of_range_slices"]},
        lambda op, b, a, c: op["op"] == "slice" and is_ok(a) and is_clamped(op, b),
    ),
    "empty": ({"lacks": ["empty"]}, lambda op, b, a, c: 0 in b["shape"] + a.get("shape", [])),
    "checks": ({"lacks": ["checks"]}, lambda op, b, a, c: not is_ok(a)),
    "one operation": (
        {"lacks": ["as_strided.checks"]},
        lambda op, b, a, c: op["op"] == "as_strided" and not is_ok(a),
    ),
    "the input of one operation": (
        {"lacks": ["slice.negative_strides"]},
        lambda op, b, a, c: op["op"] == "slice" and has_negative(get_used_strides(b)),
    ),
    "the rank that an invalid step would produce": (
        {"ranks": [2]},
        lambda op, *_: op["op"] in ("unfold", "unsqueeze", "select"),
    ),
    "squeeze_any_extent": (
        {"lenient": ["squeeze_any_extent"]},
        lambda op, b, a, c: op["op"] == "squeeze" and a.get("reason") == "shape_mismatch",
    ),
    "scalar_axes": (
        {"lenient": ["scalar_axes"]},
        lambda op, b, a, c: not b["shape"] and not is_ok(a) and op.get("axis") in (0, -1),
    ),
    "clamped_index": (
        {"lenient": ["clamped_index"]},
        lambda op, b, a, c: op["op"] == "select" and a.get("reason") == "out_of_bounds",
    ),
    "ranks": (
        {"ranks": [2, 3]},
        lambda op, b, a, c: {len(b["shape"]), len(a.get("shape", "  "))} - {2, 3},
    ),
    "max_argument": (
        {"max_argument": 1000},
        lambda op, *_: any(abs(n) > 1000 for n in get_arguments(op, "")),
    ),
    "copies": (
        {"copies": ["flip"]},
        lambda op, b, a, c: op["op"] == "flip" and c["ask"] not in ("describe", "read"),
    ),
    "a view that copies": (
        {"copies": ["view"]},
        lambda op, b, a, c: a.get("reason") == "needs_copy",
    ),
    "read_only": (
        {"read_only": ["flip"]},
        lambda op, b, a, c: op["op"] == "flip" and op in c["ops"] and c["ask"] in ("write", "copy"),
    ),
    "lazy": ({"lazy": True}, lambda op, b, a, c: not is_ok(a) and c["ask"] != "read"),
    "layout_only": ({"layout_only": True}, lambda op, b, a, c: c["ask"] != "describe"),
    "ops": ({"ops": ["slice", "transpose"]}, lambda op, *_: op["op"] not in ("slice", "transpose")),
}


@pytest.mark.parametrize("name", EXCLUSIONS)
def test_dialect_excludes_cases(name, unrestricted):
    dialect, is_excluded = EXCLUSIONS[name]
    assert any(is_excluded(*step) for step in unrestricted)
    steps = list(generate_steps(dialect))
    assert len(steps) > 2000
    assert [step for step in steps if is_excluded(*step)] == []


def test_vectors_match_schema_and_depend_on_seed():
    process = run("vectors", "--cases", 600)
    schema = json.loads((ROOT / "docs" / "vectors.schema.json").read_text())
    assert json.loads(run("vectors", "--schema").stdout) == schema
    validator = jsonschema.Draft202012Validator(schema)
    for line in process.stdout.splitlines():
        if len(line) < 700:  # The validator takes long over each number.
            validator.validate(json.loads(line))
    assert not validator.is_valid(parse_json_lines(process)[1] | {"case": {"id": 1}})
    assert run("vectors", "--cases", 600).stdout == process.stdout
    assert run("vectors", "--cases", 600, "--seed", 2).stdout != process.stdout


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"lacks": ["unknown"]}, '"lacks" has the unknown name "unknown"'),
        ({"ops": ["twist"]}, '"ops" has the unknown name "twist"'),
        ({"lack": []}, 'unknown field "lack"'),
        ({"protocol": 2}, "protocol must be 1"),
        ({"itemsizes": []}, '"itemsizes" is missing or empty'),
    ],
)
def test_a_bad_dialect_is_an_error(fields, cause):
    process = run("vectors", "--dialect", json.dumps(GREETING | fields))
    assert process.returncode == 2 and cause in process.stderr
