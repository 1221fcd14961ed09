"""The files in released/ were written by version 0.1.0, in protocol 1 and report format 1."""

import json
import shutil
import sys

import pytest
from command import TEST_DIRECTORY, check, get_signatures, parse_json_lines, run

RELEASED = TEST_DIRECTORY / "released"
ADAPTER = ["--", sys.executable, RELEASED / "permute_adapter.py"]


def test_vectors_keep_their_expected_replies():
    path = RELEASED / "vectors.jsonl"
    expected = [json.loads(line)["expect"] for line in path.read_text().splitlines()]
    no_message = {"message": None}  # Its wording is not part of the protocol.
    replies = parse_json_lines(run("eval", path))
    assert [each | no_message for each in replies] == [each | no_message for each in expected]
    status, report = check("--replay", path, "stridewise")
    assert (status, report["cases"]) == (0, len(expected))


@pytest.mark.parametrize("name", ["known.jsonl", "report.json"])
def test_findings_are_read_as_known_failures_and_as_cases(name):
    status, report = check("--cases", 2000, "--known", RELEASED / name, *ADAPTER)
    assert (status, get_signatures(report["known"])) == (0, ["permute:wrong"])
    status, report = check("--replay", RELEASED / name, *ADAPTER)
    assert (status, get_signatures(report["findings"])) == (1, ["permute:wrong"])


def test_a_report_keeps_its_fields():
    released = json.loads((RELEASED / "report.json").read_text())
    report = check("--cases", 2000, *ADAPTER)[1]
    assert released.keys() <= report.keys() and report["format"] == released["format"]
    for key in ("findings", "ops", "asks"):
        assert released[key][0].keys() <= report[key][0].keys()


def test_an_update_adds_a_baseline_and_keeps_the_rest(tmp_path):
    path = shutil.copy(RELEASED / "known.jsonl", tmp_path / "known.jsonl")
    comment, before = path.read_text().splitlines()
    assert check("--cases", 500, "--known", path, "--update-known", *ADAPTER)[0] == 0
    kept_comment, after = path.read_text().splitlines()
    entry = json.loads(after)
    assert entry.pop("baseline_cases") and (kept_comment, entry) == (comment, json.loads(before))
