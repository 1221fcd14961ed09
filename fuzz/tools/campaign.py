"""Fuzzes for a given time, and ends with a list of the distinct failures found.

The exit status is 0 for none, 1 for some, and 2 if the campaign could not run.
"""

import argparse
import contextlib
import fcntl
import json
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from findings import Findings, write_atomically
from fuzzer import CampaignError, Fuzzer, Progress

BUILD = Path(__file__).resolve().parents[2] / "build"
MAX_SLICE_SECONDS = 600
PROGRESS_INTERVAL_SECONDS = 10


def parse_duration(text: str) -> float:
    units = {"d": 86400, "h": 3600, "m": 60, "s": 1, "": 1}
    normalized = text.lower().replace(" ", "")
    parts = re.findall(r"(\d+(?:\.\d+)?)([dhms]?)", normalized)
    seconds = sum(float(number) * units[unit] for number, unit in parts)
    if "".join(map("".join, parts)) != normalized or not 1 <= seconds <= 10**8:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 90s, 10m or 1h30m")
    return seconds


def parse_positive_int(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help="a name, or the path of a libFuzzer program")
    add(
        "--time", type=parse_duration, default="10m", help="for all targets together (default: 10m)"
    )
    add(
        "--jobs",
        type=parse_positive_int,
        default=len(os.sched_getaffinity(0)),
        help="default: every core",
    )
    add("--known", type=Path, metavar="FILE", help="known failures of a subject, to skip")
    add("--state", type=Path, default=BUILD / "campaign", metavar="DIR", help="corpus and findings")
    return parser.parse_intermixed_args()


def find_programs(targets: list[str]) -> dict[str, Path]:
    """Resolves program paths, and builds the named bundled targets (all, if `targets` is empty)."""
    programs: dict[str, Path] = {}
    for target in dict.fromkeys(
        Path(argument).resolve() for argument in targets if "/" in argument
    ):
        if not (target.is_file() and os.access(target, os.X_OK)):
            raise CampaignError(f"{target} is not a program")
        if programs.setdefault(target.name, target) != target:
            raise CampaignError(f"two programs are named {target.name}")
    names = [argument.lower() for argument in targets if "/" not in argument]
    if names or not targets:
        built = BUILD / "fuzz" / "fuzz"
        bundled = (built / "targets.txt").read_text().split()
        for name in set(names) - set(bundled):
            raise CampaignError(f"no target is named {name!r}; there are: {', '.join(bundled)}")
        names = names or bundled
        build_targets = [f"fuzz_{name}{part}" for name in names for part in ("", "_seeds")]
        if subprocess.call(
            ["cmake", "--build", built.parent, "-t", *build_targets], stdout=sys.stderr
        ):
            raise CampaignError("the targets did not build")
        programs |= {name: built / f"fuzz_{name}" for name in names}
    return programs


class Target:
    """The state of one program in the campaign."""

    def __init__(self, name: str, program: Path, options: argparse.Namespace) -> None:
        known = {"STRIDEWISE_KNOWN": str(options.known.resolve()) if options.known else ""}
        self.fuzzer = Fuzzer(name, program, options.state.resolve() / name, known)
        self.lock = (self.fuzzer.directory / "lock").open("w")
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CampaignError(f"another campaign is using {self.fuzzer.directory}") from None
        if program.is_relative_to(BUILD / "fuzz"):  # A rebuild may replace it mid-run.
            for part in program.parent.glob(f"{program.name}*"):
                if part.name.removeprefix(program.name) in ("", ".dict", "_seed_corpus.zip"):
                    (self.fuzzer.directory / part.name).unlink(missing_ok=True)
                    shutil.copy(part, self.fuzzer.directory)
            self.fuzzer.program = self.fuzzer.directory / program.name
        self.findings = Findings(self.fuzzer)
        self.totals = self.fuzzer.directory / "totals.json"
        self.previous_totals = json.loads(self.totals.read_text()) if self.totals.exists() else {}
        self.runs = 0
        self.seconds = 0.0
        self.acceptance_rate: float | None = None

    def log(self, text: str) -> None:
        print(f"{self.fuzzer.name}: {text}", file=sys.stderr, flush=True)

    def prepare(self) -> None:
        status, output = self.fuzzer.run("-runs=0")
        if "INFO: Seed:" not in output or status == 2:
            raise CampaignError(f"{self.fuzzer.program} did not start as a fuzzer:\n{output}")
        self.fuzzer.recover_job_inputs()
        self.fuzzer.add_seeds()
        if fixed := self.findings.replay_findings():
            self.log(f"earlier findings now fixed or known: {fixed}, kept in {self.findings.past}")

    def run_time_slice(self, seconds: float, jobs: int) -> None:
        runs, previous_seconds, start = self.runs, self.seconds, time.monotonic()
        next_progress_time = start
        known = f"{self.fuzzer.environment['STRIDEWISE_KNOWN']}\n{self.findings.skip_list}"
        with contextlib.closing(self.fuzzer.fuzz(seconds, jobs, STRIDEWISE_KNOWN=known)) as reports:
            for progress in reports:
                self.runs = max(self.runs, runs + progress.runs)
                self.seconds = previous_seconds + time.monotonic() - start
                totals = {"runs": self.get_total("runs"), "seconds": self.get_total("seconds")}
                write_atomically(self.totals, json.dumps(totals).encode())
                for signature in self.findings.triage_crashes(while_fuzzing=True):
                    self.log(f"found {signature}")
                if progress.edges and time.monotonic() >= next_progress_time:
                    next_progress_time = time.monotonic() + PROGRESS_INTERVAL_SECONDS
                    self.log_progress(progress)

    def get_total(self, key: str) -> int:
        return round(float(self.previous_totals.get(key, 0) + getattr(self, key)))

    def log_progress(self, progress: Progress) -> None:
        self.log(
            f"{self.seconds:.0f} s, {self.runs:,} runs, {progress.edges:,} edges, "
            f"{self.fuzzer.get_corpus_size():,} inputs, failures: {len(self.findings.failures)}"
        )

    def finish(self) -> None:
        self.fuzzer.minimize_corpus()
        self.acceptance_rate = self.fuzzer.measure_acceptance_rate()
        self.findings.triage_crashes()
        self.findings.minimize()


def run_time_slices(targets: list[Target], seconds: float, jobs: int) -> None:
    """Uses short time slices, so that all targets have had similar time if the campaign stops
    early."""
    rounds = math.ceil(seconds / len(targets) / MAX_SLICE_SECONDS)
    for _ in range(rounds):
        for target in targets:
            target.run_time_slice(seconds / len(targets) / rounds, jobs)


def print_summary(targets: list[Target]) -> None:
    row = "{:<20}{:>15}{:>10}{:>13}{:>8}{:>10}{:>21}".format
    print(
        row(
            "target", "runs", "a second", "past checks", "corpus", "failures", "runs, all campaigns"
        )
    )
    for target in targets:
        print(
            row(
                target.fuzzer.name,
                f"{target.runs:,}",
                f"{target.runs / max(target.seconds, 1):,.0f}",
                "-" if target.acceptance_rate is None else f"{target.acceptance_rate:.0%}",
                f"{target.fuzzer.get_corpus_size():,}",
                len(target.findings.failures),
                f"{target.get_total('runs'):,}",
            )
        )
    for target in targets:
        for signature in sorted(target.findings.failures):
            print(
                f"\n{target.fuzzer.name}: {signature}\n  {target.findings.get_directory(signature)}"
            )
    failures = sum(len(target.findings.failures) for target in targets)
    runs = sum(target.runs for target in targets)
    print(f"\n{failures or 'No'} failure{'' if failures == 1 else 's'} in {runs:,} runs.")


def run_campaign(options: argparse.Namespace) -> int:
    if options.known and not options.known.is_file():
        raise CampaignError(f"{options.known} is not a file")
    targets = [Target(*named, options) for named in find_programs(options.targets).items()]
    for target in targets:
        target.prepare()
    try:
        run_time_slices(targets, options.time, options.jobs)
        for target in targets:
            target.finish()
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes the campaign.", file=sys.stderr)
        for target in targets:
            target.findings.triage_crashes()
    print_summary(targets)
    return 1 if any(target.findings.failures for target in targets) else 0


def main() -> int:
    options = parse_options()
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, signal.default_int_handler)
    try:
        return run_campaign(options)
    except (CampaignError, OSError) as error:
        print(f"./dev fuzz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
