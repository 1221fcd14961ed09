"""One libFuzzer program and its corpus, driven through its own fork and merge modes."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import time
import zipfile
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path

INPUT_TIMEOUT_SECONDS = 25
JOB_ENDED = re.compile(r"^#(\d+): cov: (\d+) .* job: (\d+)", re.MULTILINE)
JOB_PROGRESS = re.compile(r"^#(\d+)\t", re.MULTILINE)


class CampaignError(Exception):
    """An error in the campaign's setup, not in the code under test."""


@dataclass
class Progress:
    runs: int = 0
    edges: int = 0


def read_log(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except FileNotFoundError:  # libFuzzer removes the log of a job that has ended.
        return ""


@dataclass
class Fuzzer:
    """All state is in files under `directory`, so that it survives a kill."""

    name: str
    program: Path
    directory: Path
    environment: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.corpus = self.directory / "corpus"
        self.crashes = self.directory / "crashes"
        self.scratch = self.directory / "scratch"
        self.log = self.directory / "libfuzzer.log"
        for directory in self.corpus, self.crashes, self.scratch:
            directory.mkdir(parents=True, exist_ok=True)

    def add_seeds(self) -> None:
        archive = Path(f"{self.program}_seed_corpus.zip")
        if archive.exists():
            with zipfile.ZipFile(archive) as seeds:
                for entry in seeds.infolist():
                    if not entry.is_dir():
                        (self.corpus / Path(entry.filename).name).write_bytes(seeds.read(entry))

    def get_corpus_size(self) -> int:
        return len(os.listdir(self.corpus))

    @contextlib.contextmanager
    def _start(
        self, arguments: list[str | Path], log: Path, environment: dict[str, str]
    ) -> Iterator[subprocess.Popen[bytes]]:
        options = [f"-timeout={INPUT_TIMEOUT_SECONDS}", f"-artifact_prefix={self.crashes}/"]
        if (dictionary := Path(f"{self.program}.dict")).exists():
            options.append(f"-dict={dictionary}")
        defaults = {"UBSAN_OPTIONS": "print_stacktrace=1:halt_on_error=1"}
        with log.open("wb") as output:
            # A separate process group: on Ctrl-C, libFuzzer would delete its jobs' new inputs.
            process = subprocess.Popen(
                [self.program, *options, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**defaults, **os.environ, "TMPDIR": str(self.scratch)}
                | self.environment
                | environment,
                process_group=0,
            )
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def run(self, *arguments: str | Path, **environment: str) -> tuple[int, str]:
        """Runs the program to completion. Returns its exit status and its output."""
        log = self.scratch / "run.log"
        options: list[str | Path] = [f"-artifact_prefix={self.scratch}/", *arguments]
        with self._start(options, log, environment) as process:
            return process.wait(), read_log(log)

    def fuzz(
        self, seconds: float, jobs: int, **environment: str
    ) -> Generator[Progress, None, None]:
        """Fuzzes, continuing after crashes, and yields progress. Close it to stop early."""
        end = time.monotonic() + seconds
        arguments: list[str | Path] = [
            f"-fork={jobs}",
            f"-max_total_time={int(seconds) + 2}",  # For when this process is killed.
            "-entropic_scale_per_exec_time=1",  # Mutate slow inputs less often.
            *(f"-ignore_{kind}=1" for kind in ("crashes", "timeouts", "ooms")),
            self.corpus,
        ]
        # Each job is a new process, and ASan's defaults would have it touch 256 MB of fresh memory.
        # Its frames for use after return would also outgrow the cache. A crash is run again with
        # the defaults.
        asan_options = "quarantine_size_mb=16:malloc_context_size=0:max_uar_stack_size_log=16"
        environment["ASAN_OPTIONS"] = f"{asan_options}:{os.environ.get('ASAN_OPTIONS', '')}"
        try:
            with self._start(arguments, self.log, environment) as process:
                while time.monotonic() < end:
                    if process.poll() is not None:
                        log_tail = read_log(self.log)[-2000:]
                        raise CampaignError(f"{self.program} stopped fuzzing:\n{log_tail}")
                    time.sleep(0.25)
                    yield self._read_progress()
        finally:
            self.recover_job_inputs()

    def _read_progress(self) -> Progress:
        running = {log.stem: read_log(log) for log in self.scratch.glob("libFuzzerTemp*/*.log")}
        progress = Progress()
        for runs, edges, job in JOB_ENDED.findall(read_log(self.log)):
            progress = Progress(int(runs), int(edges))
            running.pop(job, None)
        for job, text in running.items():
            if job.isdigit():
                progress.runs += max(map(int, JOB_PROGRESS.findall(text)), default=0)
        return progress

    def recover_job_inputs(self) -> None:
        """Moves the new inputs of interrupted jobs to the corpus."""
        for jobs in self.scratch.glob("libFuzzerTemp*"):
            for found in jobs.glob("C*/*"):
                found.replace(self.corpus / found.name)
            shutil.rmtree(jobs, ignore_errors=True)

    def minimize_corpus(self) -> None:
        """Removes the inputs that add no coverage."""
        merged = self.scratch / "merged"
        shutil.rmtree(merged, ignore_errors=True)
        merged.mkdir()
        status, _ = self.run(f"-artifact_prefix={self.crashes}/", "-merge=1", merged, self.corpus)
        kept = set(os.listdir(merged))
        if status != 0 or not kept:
            return
        # Add before removing, so that an interruption loses no coverage.
        for name in kept:
            (merged / name).replace(self.corpus / name)
        for name in set(os.listdir(self.corpus)) - kept:
            (self.corpus / name).unlink()

    def measure_acceptance_rate(self) -> float | None:
        """The fraction of sampled inputs that pass the argument checks, if the target reports
        it."""
        sample = self.scratch / "sample"
        sample.mkdir(exist_ok=True)
        _, output = self.run(
            f"-artifact_prefix={self.crashes}/",
            f"-runs={self.get_corpus_size() + 20_000}",
            "-max_total_time=2",
            sample,
            self.corpus,
        )
        shutil.rmtree(sample)
        counts = re.search(r"(\d+) inputs, (\d+) past the argument checks", output)
        return int(counts[2]) / int(counts[1]) if counts else None
