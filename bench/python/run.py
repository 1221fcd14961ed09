"""Times stridewise.copyto beside numpy.copyto, and beside the same copy called from C++."""

import argparse
import json
import sys
import timeit
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

import stridewise

sys.path.append(str(Path(__file__).parents[1] / "copy"))
from baselines import DTYPES, Native
from workloads import SETS, Side, Workload, row_major


def load_tiny_workloads() -> Iterator[Workload]:
    lines = (Path(__file__).parents[1] / "copy" / "cases.jsonl").read_text().splitlines()
    for case in map(json.loads, lines):
        if case["group"] == "tiny":
            shape, source = tuple(case["shape"]), Side(tuple(case["strides"]))
            yield Workload(
                f"tiny {case['name']}", "", case["itemsize"], shape, source, row_major(shape)
            )


def measure_min_times(timers: list[timeit.Timer]) -> list[float]:
    """The minimum time per call of each timer, from interleaved batches of about a millisecond."""
    counts = [max(1, round(1e-3 / min(timer.repeat(2, 1)))) for timer in timers]
    rounds = [[t.timeit(n) / n for t, n in zip(timers, counts, strict=True)] for _ in range(5)]
    return [min(times) for times in zip(*rounds, strict=True)]


def measure_workload(workload: Workload, native: Native, random_bytes: bytes) -> list[float]:
    """Seconds through stridewise.copyto, through numpy.copyto, and from C++."""
    size = workload.itemsize
    source = np.resize(np.frombuffer(random_bytes, np.uint8), workload.buffer_size(workload.source))
    to = np.zeros(workload.size, np.uint8)
    dst = to.view(DTYPES[size]).reshape(workload.shape)
    strides = [stride * size for stride in workload.source.strides]
    src = np.ndarray(workload.shape, dst.dtype, source.data, workload.source.offset * size, strides)
    stridewise.copyto(dst, src)
    if dst.tobytes() != src.tobytes():
        sys.exit(f"{workload.group} {workload.name}: a wrong result")

    names: dict[str, Any] = {"dst": dst, "src": src}
    timers = [
        timeit.Timer("copyto(dst, src)", globals={**names, "copyto": library.copyto})
        for library in (stridewise, np)
    ]
    # Enough repeats inside C++ to hide the call that gets there.
    repeats = 1 + (1 << 18) // workload.size
    timers.append(timeit.Timer(partial(native.stridewise(workload, to, source).repeat, repeats)))
    stridewise_time, numpy, from_cxx = measure_min_times(timers)
    return [stridewise_time, numpy, from_cxx / repeats]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench python", description=__doc__)
    parser.add_argument("built", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--match", default="", help="only the groups whose name holds this text")
    options = parser.parse_args()
    native = Native(options.built.parent / "copy", 1, "")
    random_bytes = np.random.default_rng(0).bytes(1_000_003)
    rows = defaultdict(list)
    for workload in [*load_tiny_workloads(), *SETS["mixed"](0), *SETS["ttc"](0)]:
        if options.match in workload.group:
            rows[workload.group].append(measure_workload(workload, native, random_bytes))

    print("| Workloads | `copyto`, µs | NumPy, µs | From C++, µs | Speed-up over NumPy | Least |")
    print("|---|---|---|---|---|---|")
    for name, times in rows.items():
        means = [geometric_mean(column) * 1e6 for column in zip(*times, strict=True)]
        ratios = (
            means[1] / means[0],
            min(numpy / stridewise_time for stridewise_time, numpy, _ in times),
        )
        cells = [f"{mean:.3f}" for mean in means] + [f"{ratio:.1f}" for ratio in ratios]
        print(f"| {name} ({len(times)}) | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
