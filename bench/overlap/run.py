"""Times stridewise.shares_memory beside numpy.shares_memory, both called from Python."""

import argparse
import json
import random
import sys
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

import stridewise

Array = NDArray[Any]
Pairs = Iterator[tuple[Array, Array]]
BYTE = np.zeros(1, np.uint8)


def make_unbacked_view(shape: list[int], strides: list[int], offset: int = 0) -> Array:
    """A view of bytes that do not exist. Neither function reads them."""
    return as_strided(as_strided(BYTE, (2,), (offset,))[1:], shape, strides)


def load_listed_pairs() -> Pairs:
    for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        a, b = make_unbacked_view(**case["a"]), make_unbacked_view(**case["b"])
        if stridewise.shares_memory(a, b) != case["overlap"]:
            raise SystemExit(f"a wrong answer to {line}")
        yield a, b


def generate_slice_pairs() -> Pairs:
    """Random slices of one array, with steps, reversals and swapped axes."""
    rng = random.Random(0)
    for _ in range(200):
        rank = rng.randint(1, 4)
        shape = [rng.randint(4, round(10 ** (6 / rank))) for _ in range(rank)]
        base = np.empty(shape, rng.choice(["u1", "f4", "f8"]))

        def generate_slice(array: Array = base) -> Array:
            ends = [
                sorted(rng.sample(range(n + 1), 2)) if rng.random() < 0.6 else (0, n)
                for n in array.shape
            ]
            view = array[tuple(slice(*pair) for pair in ends)]
            view = view[tuple(slice(None, None, rng.choice([1, 1, 1, 2, 3, -1])) for _ in ends)]
            return view.T if rng.random() < 0.2 else view

        yield generate_slice(), generate_slice()


def generate_hard_pairs() -> Pairs:
    """The pair that NumPy's manual warns of."""
    yield (
        make_unbacked_view([1049, 1049, 1049], [36674, 61119, 85569]),
        make_unbacked_view([1049, 1049, 1], [12223, 12224, 1], 64023025),
    )


SETS = {"listed": load_listed_pairs, "slices": generate_slice_pairs, "hard": generate_hard_pairs}


def measure(function: Callable[[Array, Array], bool], a: Array, b: Array) -> tuple[bool, float]:
    """The answer, and the minimum time per call over five batches; or of one call, if it is
    slow."""
    start = timeit.default_timer()
    answer = function(a, b)
    first_call_seconds = timeit.default_timer() - start
    if first_call_seconds > 0.02:
        return answer, first_call_seconds
    calls = max(1, round(1e-3 / first_call_seconds))
    timer = timeit.Timer("f(a, b)", globals={"f": function, "a": a, "b": b})
    return answer, min(timer.repeat(5, calls)) / calls


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench overlap", description=__doc__)
    parser.add_argument("built", help=argparse.SUPPRESS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    names = parser.parse_args().sets
    print("| Pairs | Stridewise, µs | Its slowest | NumPy, µs | Speed-up | Least speed-up |")
    print("|---|---|---|---|---|---|")
    for name in names:
        stridewise_times, numpy_times = [], []
        for a, b in SETS[name]():
            answer, stridewise_time = measure(stridewise.shares_memory, a, b)
            expected, numpy_time = measure(np.shares_memory, a, b)
            if answer != expected:
                sys.exit(f"the answers differ on {a.__array_interface__}, {b.__array_interface__}")
            stridewise_times.append(stridewise_time * 1e6)
            numpy_times.append(numpy_time * 1e6)
        ratios = [
            numpy_us / stridewise_us
            for stridewise_us, numpy_us in zip(stridewise_times, numpy_times, strict=True)
        ]
        row = (
            geometric_mean(stridewise_times),
            max(stridewise_times),
            geometric_mean(numpy_times),
            geometric_mean(ratios),
            min(ratios),
        )
        print(
            f"| `{name}` ({len(stridewise_times)}) |",
            *(f"{value:,.2f} |" for value in row),
            flush=True,
        )


if __name__ == "__main__":
    main()
