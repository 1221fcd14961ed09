"""Mutation testing: reports which mutants the laws and the fuzz targets kill.

It resumes an interrupted run. The exit status is 1 if a mutant survives that is not listed in
equivalent_mutants.toml.
"""

import argparse
import hashlib
import json
import math
import os
import resource
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from check_targets import ROOT, Check, build_checks
from mutants import Mutant, find_mutants, insert_mutants, sample_mutants

TOOLS_DIRECTORY = Path(__file__).resolve().parent
MUTATION_DIRECTORY = ROOT / "build" / "mutation"
TREE = MUTATION_DIRECTORY / "tree"
RESULTS = MUTATION_DIRECTORY / "results.jsonl"
HASHED_PREFIXES = ("cmake/", "include/", "src/", "properties/", "fuzz/")


def write_tree(mutants: dict[int, Mutant]) -> str:
    """Copies the project with the mutants inserted. Returns a hash of the relevant sources."""
    parts = [part for part in ROOT.glob("[!.]*") if not part.name.startswith("build")]
    paths = [path for part in parts for path in (part, *part.rglob("*"))]
    contents = {
        str(path.relative_to(ROOT)): path.read_bytes()
        for path in sorted(paths)
        if path.is_file()
        and not path.is_relative_to(TOOLS_DIRECTORY)
        and "__pycache__" not in path.parts
    }
    digest = hashlib.sha1(b"".join(v for k, v in contents.items() if k.startswith(HASHED_PREFIXES)))
    contents["src/mutation_runtime.hpp"] = (TOOLS_DIRECTORY / "mutation_runtime.hpp").read_bytes()
    for file in {mutant.file for mutant in mutants.values()}:
        selected = {
            mutant_id: mutant for mutant_id, mutant in mutants.items() if mutant.file == file
        }
        text = insert_mutants(contents[file].decode("latin-1"), selected)
        contents[file] = text.encode("latin-1")
    shutil.rmtree(TREE / "fuzz" / "failures", ignore_errors=True)
    for file, content in contents.items():
        copy = TREE / file
        if not copy.exists() or copy.read_bytes() != content:  # Avoid rebuilds.
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
    return digest.hexdigest()


@dataclass
class Baseline:
    """A check's run with no active mutant."""

    check: Check
    seconds: float
    hit_counts: dict[int, int]

    def kills(self, mutant_id: int) -> bool:
        # Limit CPU time rather than wall time, so that a busy machine causes no false timeout.
        limits = [f"--cpu={math.ceil(4 * self.seconds) + 2}", f"--data={4 << 30}", "--core=0"]
        environment = os.environ | {"STRIDEWISE_MUTANT": str(mutant_id), "GTEST_FAIL_FAST": "1"}
        command = ["prlimit", *limits, *self.check.command]
        # A separate process group, so that Ctrl-C is not mistaken for a killed mutant.
        run = subprocess.run(command, env=environment, capture_output=True, process_group=0)
        return run.returncode != 0


def measure_baseline(check: Check) -> Baseline:
    def get_cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    file = MUTATION_DIRECTORY / "hit_counts.txt"
    before = get_cpu_seconds()
    command = ["prlimit", f"--data={4 << 30}", *check.command]
    environment = os.environ | {"STRIDEWISE_MUTANT_HITS": str(file)}
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    if run.returncode != 0:
        raise RuntimeError(f"{run.stdout}{run.stderr}{check.name} fails with no active mutant")
    pairs = (line.split() for line in file.read_text().splitlines())
    return Baseline(
        check, get_cpu_seconds() - before, {int(mutant_id): int(n) for mutant_id, n in pairs}
    )


def find_killing_check(mutant_id: int, baselines: list[Baseline]) -> str | None:
    """Runs only the checks that execute the mutant, those with the most hits per second first."""
    covering = [baseline for baseline in baselines if mutant_id in baseline.hit_counts]
    covering.sort(key=lambda baseline: -baseline.hit_counts[mutant_id] / (baseline.seconds + 0.01))
    return next(
        (candidate.check.name for candidate in covering if candidate.kills(mutant_id)), None
    )


@dataclass
class Result:
    file: str
    name: str
    sources: str
    law: str | None
    target: str | None

    def is_killed(self) -> bool:
        return bool(self.law or self.target)


Results = dict[tuple[str, str], Result]


def read_previous_results(sources: str, keep_caught: bool) -> Results:
    lines = RESULTS.read_text().splitlines() if RESULTS.exists() else []
    results = (Result(**json.loads(line)) for line in lines if line.endswith("}"))
    return {
        (result.file, result.name): result
        for result in results
        if result.sources == sources or (keep_caught and result.is_killed())
    }


def test_mutants(mutants: dict[int, Mutant], sources: str, results: Results, jobs: int) -> None:
    subprocess.run(["cmake", "-S", TREE, "--preset", "mutation", "--log-level=ERROR"], check=True)
    baselines = [measure_baseline(check) for check in build_checks(TREE / "build" / "mutation")]
    laws = [baseline for baseline in baselines if baseline.check.is_law]
    targets = [baseline for baseline in baselines if not baseline.check.is_law]

    def test_mutant(mutant_id: int) -> None:
        mutant = mutants[mutant_id]
        law, target = find_killing_check(mutant_id, laws), find_killing_check(mutant_id, targets)
        result = results[mutant.file, mutant.name] = Result(
            mutant.file, mutant.name, sources, law, target
        )
        with RESULTS.open("a") as file:
            file.write(f"\n{json.dumps(vars(result))}")
        killers = ", ".join(filter(None, [law, target and f"fuzz_{target}"])) or "SURVIVES"
        print(f"{mutant_id}: {mutant.file}:{mutant.line}: {mutant.name}: {killers}", flush=True)

    pool = ThreadPoolExecutor(jobs)
    try:
        list(pool.map(test_mutant, mutants))
    finally:
        pool.shutdown(cancel_futures=True)


def read_equivalent_mutants(all_mutants: list[Mutant]) -> set[tuple[str, str]]:
    reasons = tomllib.loads((TOOLS_DIRECTORY / "equivalent_mutants.toml").read_text())
    equivalent = {(file, name) for file, names in reasons.items() for name in names}
    if stale := equivalent - {(mutant.file, mutant.name) for mutant in all_mutants}:
        raise RuntimeError(
            f"equivalent_mutants.toml lists mutants that do not exist: {sorted(stale)}"
        )
    return equivalent


def print_report(mutants: list[Mutant], results: Results, equivalent: set[tuple[str, str]]) -> int:
    survivors = [mutant for mutant in mutants if not results[mutant.file, mutant.name].is_killed()]
    unexplained = [mutant for mutant in survivors if (mutant.file, mutant.name) not in equivalent]
    row = "{:<24}{:>9}{:>9}{:>14}{:>9}{:>12}{:>13}".format
    print(row("", "mutants", "laws", "fuzz targets", "either", "equivalent", "unexplained"))
    for kind in [*sorted({mutant.kind for mutant in mutants}), "all"]:
        selected = [
            results[mutant.file, mutant.name] for mutant in mutants if kind in (mutant.kind, "all")
        ]
        killed = sum(result.is_killed() for result in selected)
        remaining = sum(kind in (mutant.kind, "all") for mutant in unexplained)
        by_laws = sum(bool(result.law) for result in selected)
        by_targets = sum(bool(result.target) for result in selected)
        print(
            row(
                kind,
                len(selected),
                by_laws,
                by_targets,
                killed,
                len(selected) - killed - remaining,
                remaining,
            )
        )
    for mutant in sorted(unexplained, key=lambda mutant: (mutant.file, mutant.line)):
        print(f"survives: {mutant.file}:{mutant.line}: {mutant.name}")
    return 1 if unexplained else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev mutate", description=__doc__)
    add = parser.add_argument
    add("--count", type=int, default=220, help="how many mutants to test (default: 220)")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="default: every core")
    add("--keep-caught", action="store_true", help="after an edit, try only the survivors again")
    options = parser.parse_args()
    if min(options.count, options.jobs) < 1:
        parser.error("--count and --jobs must be at least 1")

    try:
        all_mutants = find_mutants(ROOT)
        equivalent = read_equivalent_mutants(all_mutants)
        mutants = dict(enumerate(sample_mutants(all_mutants, options.count), start=1))
        sources = write_tree(mutants)
        results = read_previous_results(sources, options.keep_caught)
        remaining = {
            n: mutant for n, mutant in mutants.items() if (mutant.file, mutant.name) not in results
        }
        print(
            f"{len(mutants)} of {len(all_mutants)} possible mutants; {len(remaining)} to try",
            flush=True,
        )
        if remaining:
            test_mutants(remaining, sources, results, options.jobs)
    except (RuntimeError, subprocess.CalledProcessError) as error:
        print(f"./dev mutate: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes the run.", file=sys.stderr)
        return 130
    return print_report(list(mutants.values()), results, equivalent)


if __name__ == "__main__":
    sys.exit(main())
