"""The directories that coverage and mutation testing measure, and the checks that they run."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE_DIRECTORIES = ["src/reference", "src/layout", "src/overlap", "src/copy", "src/kv_cache"]


@dataclass
class Check:
    name: str
    is_law: bool
    command: list[str]


def build_checks(build: Path) -> list[Check]:
    """The laws; and each fuzz target on its seeds, its past failures and its campaign's corpus."""
    subprocess.run(["cmake", "--build", build, "--target", "laws_and_replay"], check=True)
    listing = ["ctest", "--test-dir", str(build), "--show-only=json-v1", "-L", "^(laws|replay)$"]
    checks = []
    for test in json.loads(subprocess.check_output(listing))["tests"]:
        target = test["name"].removeprefix("replay_")
        check = Check(target, target == test["name"], test["command"])
        corpus = ROOT / "build" / "campaign" / target / "corpus"
        if not check.is_law and corpus.is_dir():
            # A running campaign removes files, which must not look like a failure.
            copy = build / "corpus" / target
            shutil.rmtree(copy, ignore_errors=True)
            check.command.append(str(shutil.copytree(corpus, copy)))
        checks.append(check)
    return checks
