"""Runs benchmark suites: run.py [SUITE...] [OPTION...], after a build with the `bench` preset.

A suite is a subdirectory with its own run.py, which receives the suite's build directory as its
first argument, and then the options.
"""

import itertools
import os
import subprocess
import sys
from pathlib import Path

BENCH_DIRECTORY = Path(__file__).resolve().parent
BUILD_DIRECTORY = BENCH_DIRECTORY.parent / "build" / "bench" / "bench"


def main(arguments: list[str]) -> int:
    suite_names = sorted(script.parent.name for script in BENCH_DIRECTORY.glob("*/run.py"))
    suites = list(itertools.takewhile(lambda argument: not argument.startswith("-"), arguments))
    options = arguments[len(suites) :]
    for suite in suites:
        if suite not in suite_names:
            print(
                f"no suite is named {suite!r}; there are: {', '.join(suite_names)}", file=sys.stderr
            )
            return 2
    if options and len(suites) != 1:
        print(
            f"name one suite before any options; there are: {', '.join(suite_names)}",
            file=sys.stderr,
        )
        return 2
    os.environ["PYTHONPATH"] = str(BUILD_DIRECTORY.parent / "python")
    statuses = [
        subprocess.call(
            [sys.executable, BENCH_DIRECTORY / suite / "run.py", BUILD_DIRECTORY / suite, *options]
        )
        for suite in suites or suite_names
    ]
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
