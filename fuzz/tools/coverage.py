"""Reports the coverage of the reference and the optimized code by the laws and the fuzz corpus.

The exit status is 1 if it is below MIN_PERCENT.
"""

import json
import os
import shutil
import subprocess
import sys

from check_targets import ROOT, SOURCE_DIRECTORIES, build_checks

BUILD = ROOT / "build" / "coverage"
MIN_PERCENT = {"lines": 98, "branches": 95}


def main() -> int:
    checks = build_checks(BUILD)
    profiles = BUILD / "profiles"
    shutil.rmtree(profiles, ignore_errors=True)
    for check in checks:
        environment = os.environ | {"LLVM_PROFILE_FILE": f"{profiles}/%p.profraw"}
        run = subprocess.run(check.command, env=environment, capture_output=True, text=True)
        if run.returncode != 0:
            print(f"{run.stdout}{run.stderr}{check.name} fails", file=sys.stderr)
            return 2
    merged = BUILD / "merged.profdata"
    subprocess.run(["llvm-profdata-22", "merge", "-o", merged, *profiles.iterdir()], check=True)

    programs = sorted({check.command[0] for check in checks})
    inputs = [f"-instr-profile={merged}", *(f"-object={program}" for program in programs)]
    inputs += ["-sources", *(str(ROOT / directory) for directory in SOURCE_DIRECTORIES)]
    html_options = ["-format=html", f"-output-dir={BUILD}/html", "-show-branches=count"]
    subprocess.run(["llvm-cov-22", "show", *html_options, *inputs], check=True)
    summary = subprocess.check_output(["llvm-cov-22", "export", "-summary-only", *inputs])
    files = json.loads(summary)["data"][0]["files"]

    meets_threshold = True
    print(f"{'':16}{'lines':>24}{'branches':>24}")
    for directory in [*SOURCE_DIRECTORIES, "src"]:
        row = f"{'all' if directory == 'src' else directory:16}"
        parts = [
            file["summary"] for file in files if file["filename"].startswith(f"{ROOT / directory}/")
        ]
        for unit, min_percent in MIN_PERCENT.items():
            covered, count = (
                sum(part[unit][key] for part in parts) for key in ("covered", "count")
            )
            row += f"{f'{covered} of {count}':>16}{covered / count:>8.1%}"
            meets_threshold &= directory != "src" or 100 * covered >= min_percent * count
        print(row)
    print(f"Line by line: {BUILD}/html/index.html")
    return 0 if meets_threshold else 1


if __name__ == "__main__":
    sys.exit(main())
