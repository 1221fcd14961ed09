"""Deduplicates and minimizes a fuzzer's crashes."""

import hashlib
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from fuzzer import Fuzzer, read_log

MINIMIZE_SECONDS = 5
INTERMITTENT = "failure that does not recur when its input runs alone"
FRAME = re.compile(r"^ +#\d+ 0x[0-9a-f]+ in (.+)$", re.MULTILINE)
LINE = re.compile(r" (\S+?:\d+)(?::\d+)?$")
RUNTIME = re.compile(
    r"[ /](sysdeps|nptl|stdlib|assert|signal|csu|compiler-rt|c\+\+)/"
    r"|^(__|fuzzer::)|/lib(c|stdc\+\+|gcc_s)\.so"
)


@dataclass
class Failure:
    signature: str
    report: str
    case: object = None
    has_target_signature: bool = False

    def to_json_line(self) -> bytes:
        """What `eval` and `check --replay` read, and with a signature also `--known`."""
        signature = {"signature": self.signature} if self.has_target_signature else {}
        return json.dumps({**signature, "case": self.case}).encode() + b"\n"


def parse_crash_location(output: str) -> str:
    """The innermost file:line of a stack trace, after up to two inner frames without one."""
    functions: list[str] = []
    for frame in FRAME.findall(output):
        if RUNTIME.search(frame):
            continue
        if line := LINE.search(frame):
            return " ".join([*functions[:2], f"at {Path(line[1]).name}"])
        functions.append("in " + re.split(r"\((?!anonymous)| \S+$", frame)[0].strip())
    summary = re.search(r"^SUMMARY: \w+: \S+ (\S+:\d+):\d+", output, re.MULTILINE)
    return f"at {Path(summary[1]).name}" if summary else " ".join(functions[:2])


def parse_failure(output: str) -> Failure:
    """Takes the signature and case from the target's JSON line, or the signature from the stack."""
    failure = Failure("", output)
    for line in output.splitlines():
        try:
            record = json.loads(line) if line.startswith("{") else {}
        except ValueError:
            continue
        failure.signature = record.get("signature") or failure.signature
        failure.case = record.get("case", record if "ops" in record else failure.case)
    failure.has_target_signature = bool(failure.signature)
    if not failure.signature:
        summary = re.search(r"^SUMMARY: \w+: (deadly signal|\S+)", output, re.M)
        kind = summary[1] if summary else "exit"
        if kind.isdigit():  # The summary of a leak starts with its size.
            kind = "leak"
        # The stack trace of a timeout or an out-of-memory error is arbitrary.
        location = "" if kind in ("timeout", "out-of-memory") else parse_crash_location(output)
        failure.signature = f"{kind} {location}".strip()
    return failure


def write_atomically(path: Path, content: bytes) -> None:
    temporary_path = path.with_suffix(".draft")
    temporary_path.write_bytes(content)
    temporary_path.replace(path)


class Findings:
    """One directory per signature, with the smallest input, its report and its case."""

    def __init__(self, fuzzer: Fuzzer) -> None:
        self.fuzzer = fuzzer
        self.directory = fuzzer.directory / "findings"
        self.directory.mkdir(exist_ok=True)
        self.past = fuzzer.directory / "past"
        self.failures: dict[str, Failure] = {}
        self.skip_list = fuzzer.directory / "found.jsonl"  # Failures that later jobs skip.
        self._write_skip_list()

    def get_directory(self, signature: str) -> Path:
        slug = re.sub(r"[^a-z0-9]+", "-", signature.lower())[:60].strip("-")
        return self.directory / f"{slug}-{hashlib.sha1(signature.encode()).hexdigest()[:6]}"

    def _reproduce(self, path: Path) -> Failure | None:
        status, output = self.fuzzer.run(path, STRIDEWISE_SHOW="1")
        return parse_failure(output) if status != 0 else None

    def _store_failure(self, failure: Failure, path: Path) -> None:
        directory = self.get_directory(failure.signature)
        kept = directory / "input"
        if failure.signature in self.failures and kept.stat().st_size <= path.stat().st_size:
            return
        self.failures[failure.signature] = failure
        directory.mkdir(exist_ok=True)
        write_atomically(kept, path.read_bytes())
        write_atomically(directory / "report.txt", failure.report.encode())
        if failure.case:
            write_atomically(directory / "case.jsonl", failure.to_json_line())
        self._write_skip_list()

    def _write_skip_list(self) -> None:
        lines = [
            failure.to_json_line()
            for failure in self.failures.values()
            if failure.has_target_signature
        ]
        write_atomically(self.skip_list, b"".join(lines))

    def replay_findings(self) -> int:
        """Replays the findings of earlier campaigns. Returns how many are now fixed or known."""
        fixed = 0
        for directory in sorted(self.directory.iterdir()):
            if (path := directory / "input").exists():
                if failure := self._reproduce(path):
                    self._store_failure(failure, path)
                elif directory == self.get_directory(
                    INTERMITTENT
                ):  # A pass does not prove it fixed.
                    self.failures[INTERMITTENT] = Failure(INTERMITTENT, "")
                else:
                    shutil.copy(path, self.fuzzer.corpus / directory.name)
                    fixed += 1
            if directory not in map(self.get_directory, self.failures):
                shutil.copytree(directory, self.past / directory.name, dirs_exist_ok=True)
                shutil.rmtree(directory)
        return fixed

    def triage_crashes(self, *, while_fuzzing: bool = False) -> list[str]:
        """Groups new crashes by signature. Returns the signatures not seen before."""
        before = set(self.failures)
        paths = sorted(self.fuzzer.crashes.iterdir(), key=lambda path: path.stat().st_size)
        path = self.fuzzer.scratch / "crash"  # A job may write the original again at any time.
        for original in paths[: 8 if while_fuzzing else None]:  # Bound the time spent per poll.
            kind, _, digest = original.name.rpartition("-")
            path.write_bytes(content := original.read_bytes())
            if while_fuzzing and hashlib.sha1(content).hexdigest() != digest:
                continue  # It is half written.
            failure = None if kind == "slow-unit" else self._reproduce(path)
            # Suspending the machine causes a timeout that is unrelated to the input.
            if not failure and kind not in ("slow-unit", "timeout"):
                failure = Failure(INTERMITTENT, f"{kind}\n{read_log(self.fuzzer.log)[-20_000:]}")
            if failure:
                self._store_failure(failure, path)
            original.unlink()
        return sorted(set(self.failures) - before)

    def minimize(self) -> None:
        smaller = self.fuzzer.scratch / "smaller"
        for signature in list(self.failures):
            if signature in ("timeout", INTERMITTENT):  # Each attempt would be slow, or pass.
                continue
            smaller.unlink(missing_ok=True)
            self.fuzzer.run(
                "-minimize_crash=1",
                "-runs=5000",
                f"-max_total_time={MINIMIZE_SECONDS}",
                f"-exact_artifact_path={smaller}",
                self.get_directory(signature) / "input",
                # Symbolizing every intermediate crash would take most of the time.
                ASAN_OPTIONS="symbolize=0",
            )
            # Minimization may reach a different failure, which is then recorded too.
            if smaller.exists() and (failure := self._reproduce(smaller)):
                self._store_failure(failure, smaller)
