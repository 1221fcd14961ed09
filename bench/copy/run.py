"""Times copies against memcpy and the installed baselines, and verifies every result."""

import argparse
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import report
from baselines import Bytes, Job, JobFactory, Native, find_installed_baselines, make_numpy_job
from workloads import SETS, Side, Workload

PAGE_BYTES = 4096
FILL_BYTE = 0xA5


def measure_seconds(job: Job) -> float:
    """The minimum time of one call, over several batches of at least a millisecond."""

    def time_batch(count: int) -> float:
        start = time.perf_counter()
        job.repeat(count)
        return time.perf_counter() - start

    count = 1
    while (first := time_batch(count)) < 1e-3:
        count *= 4
    batch_count = 2 if first > 5e-3 else 7
    return min(first, *(time_batch(count) for _ in range(batch_count))) / count


class Benchmark:
    """One set of buffers for all workloads, so that no timing includes a page fault."""

    def __init__(self, native: Native, baselines: dict[str, JobFactory], workloads: list[Workload]):
        self.native, self.baselines = native, baselines
        size = 2 * PAGE_BYTES + max(
            workload.buffer_size(side)
            for workload in workloads
            for side in (workload.source, workload.destination)
        )
        self.source = np.random.default_rng(0).integers(0, 256, size, np.uint8)
        self.destination, self.expected = np.ones(size, np.uint8), np.ones(size, np.uint8)
        tiny = Workload("", "", 4, (2,), Side((1,)), Side((1,)))
        self.call_seconds = {
            name: measure_seconds(job)
            for name, baseline in baselines.items()
            if (job := baseline(tiny, self.destination[:8], self.source[:8]))
        }

    def time(self, workload: Workload) -> report.Timing:
        def get_aligned_slice(memory: Bytes, size: int, shift: int = 0) -> Bytes:
            return memory[-memory.ctypes.data % PAGE_BYTES + workload.misalignment + shift :][:size]

        def get_buffers(written: int, read: int) -> tuple[Bytes, Bytes]:
            # Equal page offsets on both sides would slow memcpy through 4K aliasing.
            destination = get_aligned_slice(self.destination, written, PAGE_BYTES // 4)
            return destination, get_aligned_slice(self.source, read)

        to, source = get_buffers(
            *map(workload.buffer_size, (workload.destination, workload.source))
        )
        expected = get_aligned_slice(self.expected, to.size)
        expected.fill(FILL_BYTE)
        make_numpy_job(workload, expected, source).repeat(1)

        times = {}
        for name, make_job in {"Stridewise": self.native.stridewise, **self.baselines}.items():
            to.fill(FILL_BYTE)
            if job := make_job(workload, to, source):
                elapsed = measure_seconds(job)
                # Subtract Python's call overhead, which only the baselines have.
                times[name] = elapsed - min(self.call_seconds.get(name, 0), elapsed / 2)
                if not np.array_equal(job.result(), expected):
                    raise SystemExit(f"{workload.name}: {name} returned an incorrect result")
        memcpy_seconds = measure_seconds(
            self.native.memcpy(*get_buffers(workload.size, workload.size))
        )
        ratios = {name: elapsed / memcpy_seconds for name, elapsed in times.items()}
        return report.Timing(workload, memcpy_seconds, ratios.pop("Stridewise"), ratios)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench copy", description=__doc__)
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    names = [*SETS, "tiny"]
    parser.add_argument(
        "--sets",
        nargs="+",
        choices=names,
        default=names,
        metavar="SET",
        help=f"any of {', '.join(names)} (default: all)",
    )
    parser.add_argument("--match", default="", help="only the cases whose name contains this text")
    parser.add_argument("--threads", type=int, default=1, help="for every library (default: 1)")
    parser.add_argument(
        "--target", default="", help="a SIMD target such as AVX2 (default: the best)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the random layouts (default: 0)")
    parser.add_argument("--chart", type=Path, help="writes the results to this SVG file")
    options = parser.parse_args()
    if not 1 <= options.threads <= len(os.sched_getaffinity(0)):
        parser.error(f"--threads must be from 1 to {len(os.sched_getaffinity(0))}")
    return options


def main() -> None:
    options = parse_options()
    # XLA sizes its pool by the processors that it may use.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-options.threads :])
    native = Native(options.built, options.threads, options.target)
    sets = {
        name: selected
        for name, make_workloads in SETS.items()
        if name in options.sets
        and (
            selected := [
                workload
                for workload in make_workloads(options.seed)
                if options.match in workload.name
            ]
        )
    }
    tiny = "tiny" in options.sets and not options.match
    if not sets and not tiny:
        raise SystemExit(f"no case in these sets has {options.match!r} in its name")
    if sets:
        baselines = find_installed_baselines(options.threads)
        names = list(baselines)
        benchmark = Benchmark(
            native, baselines, [workload for selected in sets.values() for workload in selected]
        )
        print(f"Times as multiples of memcpy's; {native.target}; threads: {options.threads}")
        timings: dict[str, list[report.Timing]] = {name: [] for name in sets}
        for name, selected in sets.items():
            print(f"\n## {name}\n\n{report.format_case_header(names)}")
            for workload in selected:
                timings[name].append(benchmark.time(workload))
                print(report.format_case_row(timings[name][-1], names), flush=True)
        print(f"\n## Geometric means\n\n{report.format_summary(timings, names)}")
        print(f"\n{report.format_slower_cases(timings, names)}")
        if options.chart:
            options.chart.write_text(report.render_chart(timings), encoding="utf-8")
    if tiny:
        print("\n## tiny\n", flush=True)
        subprocess.run([options.built / "tiny_copies"], check=True)


if __name__ == "__main__":
    main()
