"""Runs the command under test, which the variable STRIDEWISE names."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROGRAM = os.environ["STRIDEWISE"]
TEST_DIRECTORY = Path(__file__).parent
ROOT = TEST_DIRECTORY.parent.parent
ENVIRONMENT = os.environ | {
    "STRIDEWISE_PYTHON": sys.executable,
    "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
}


def run(*arguments, stdin=b""):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    process = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        input=data,
        capture_output=True,
        env=ENVIRONMENT,
        timeout=300,
    )
    process.stdout, process.stderr = process.stdout.decode(), process.stderr.decode()
    return process


def parse_json_lines(process):
    return [json.loads(line) for line in process.stdout.splitlines()]


def check(*arguments, stdin=b""):
    """The exit status and the report."""
    process = run("check", "--json", *arguments, stdin=stdin)
    assert process.stdout, process.stderr
    return process.returncode, json.loads(process.stdout)


def get_signatures(findings):
    return [finding["signature"] for finding in findings]


def make_faulty_command(*arguments):
    """The arguments that start faulty_adapter.py."""
    return ["--", sys.executable, "-S", TEST_DIRECTORY / "faulty_adapter.py", *arguments]


def make_case(shape, *ops, ask="describe", **overrides):
    fields = {"id": 1, "itemsize": 4, "modulus": 16777213, "shape": shape, "ops": ops, "ask": ask}
    return json.dumps(fields | overrides)


def is_sanitized():
    return b"__asan_init" in Path(PROGRAM).read_bytes()


def make_numpy_command(**lines):
    """The arguments for a NumPy adapter in which `lines` replace the correct ones."""
    replacements = [f"{name}={line}" for name, line in lines.items()]
    return ["--", sys.executable, TEST_DIRECTORY / "faulty_numpy_adapter.py", *replacements]
