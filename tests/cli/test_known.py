"""A known failure suppresses its bug but no regression, and an update preserves other entries."""

import json
import shutil

import pytest
from command import check, get_signatures, make_faulty_command, make_numpy_command

INVERSE = "x.transpose(invert(axes))"
REJECT = "throw(ValueError('no'))"
REJECT_RANK_2 = f"x.transpose(axes) if len(axes) != 2 else {REJECT}"


def read_entries(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def update_known(path, *arguments):
    status, report = check("--cases", 500, "--known", path, "--update-known", *arguments)
    assert status == 0
    return report


@pytest.fixture(scope="module")
def known_files(tmp_path_factory):
    paths = {
        line: tmp_path_factory.mktemp("known") / "k.jsonl" for line in (INVERSE, REJECT_RANK_2)
    }
    for line, path in paths.items():
        update_known(path, *make_numpy_command(permute=line))
    return paths


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (INVERSE, "x"),
        (INVERSE, REJECT),
        (INVERSE, f"{INVERSE} if x.ndim != 2 else x"),
        (INVERSE, f"x.transpose(axes) if tuple(invert(axes)) == axes else {REJECT}"),
        (REJECT_RANK_2, REJECT),
        (REJECT_RANK_2, f"x.transpose(axes) if len(axes) not in (2, 3) else {REJECT}"),
    ],
)
def test_regression_of_known_failure_fails_run(known_files, before, after):
    options = ["--cases", 300, "--known", known_files[before]]
    status, report = check(*options, *make_numpy_command(permute=after))
    assert status == 1
    assert any(
        "when the known failure" in each.get("regression", "") for each in report["findings"]
    )


@pytest.mark.parametrize("line", [INVERSE, REJECT_RANK_2])
@pytest.mark.parametrize("options", [["--cases", 4000, "--seed", 5], ["--seconds", 0.2]])
def test_an_unchanged_bug_passes_under_other_options(known_files, line, options):
    status, report = check(
        *options, "--known", known_files[line], *make_numpy_command(permute=line)
    )
    assert (status, report["findings"], report["fixed"]) == (0, [], [])


def test_a_partial_fix_passes(known_files):
    command = make_numpy_command(permute=f"{INVERSE} if x.ndim == 3 else x.transpose(axes)")
    assert check("--cases", 300, "--known", known_files[INVERSE], *command)[0] == 0


def test_an_update_accepts_a_regression(known_files, tmp_path):
    path = shutil.copy(known_files[INVERSE], tmp_path / "known.jsonl")
    update_known(path, *make_numpy_command(permute="x"))
    assert check("--cases", 300, "--known", path, *make_numpy_command(permute="x"))[0] == 0


def test_update_preserves_unchecked_entries(tmp_path):
    path = tmp_path / "known.jsonl"
    flip = {"shape": [2], "ops": [{"op": "flip", "axis": 0}], "ask": "describe"}
    flip |= {"id": 1, "itemsize": 4, "modulus": 16777213}
    entries = [
        {"signature": "permute:wrong:high_rank", "note": "special", "ticket": 1},
        {"signature": "subject:crash:intermittent", "case": flip},
        {"signature": "flip:wrong", "case": flip},
        {"signature": "view:wrong", "owner": "views"},
    ]
    path.write_text("".join(f"{json.dumps(entry)}\r" for entry in entries))
    update_known(path, "--ops", "permute", *make_faulty_command("wrong"))
    updated = read_entries(path)
    assert all(old.items() <= new.items() for old, new in zip(entries, updated[:4], strict=True))
    assert get_signatures(updated[4:]) == ["permute:wrong"]

    assert get_signatures(update_known(path, *make_faulty_command("wrong"))["fixed"]) == [
        "flip:wrong"
    ]
    assert len(read_entries(path)) == 4


def test_an_update_keeps_a_line_that_is_added_during_the_run(tmp_path):
    path = tmp_path / "known.jsonl"
    path.write_text("")
    script = 'echo view:wrong > "$0"; exec "$@"'
    update_known(path, "--", "sh", "-c", script, path, *make_faulty_command("wrong")[1:])
    first, second = path.read_text().splitlines()
    assert (first, json.loads(second)["signature"]) == ("view:wrong", "permute:wrong")
