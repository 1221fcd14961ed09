"""The copies that are timed: a fixed list, and random layouts that nothing was tuned to."""

import json
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Side:
    strides: tuple[int, ...]
    offset: int = 0


@dataclass(frozen=True)
class Workload:
    group: str
    name: str
    itemsize: int
    shape: tuple[int, ...]
    source: Side
    destination: Side
    # The offset of both buffers from a cache line boundary, in bytes.
    misalignment: int = 0

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.itemsize

    def buffer_size(self, side: Side) -> int:
        max_offset = sum((n - 1) * max(s, 0) for n, s in zip(self.shape, side.strides, strict=True))
        return (side.offset + max_offset + 1) * self.itemsize


def row_major(shape: tuple[int, ...]) -> Side:
    return Side(tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape))))


def load_workloads(ttc: bool) -> list[Workload]:
    lines = (Path(__file__).parent / "cases.jsonl").read_text().splitlines()
    return [
        Workload(
            case["group"],
            case["name"],
            case["itemsize"],
            shape := tuple(case["shape"]),
            Side(tuple(case["strides"]), case["offset"]),
            row_major(shape),
        )
        for case in map(json.loads, lines)
        if case["group"] != "tiny" and (case["group"] == "ttc") == ttc
    ]


def misalign(workloads: list[Workload], group: str) -> list[Workload]:
    return [
        replace(workload, group=group, misalignment=workload.itemsize) for workload in workloads
    ]


def generate_shape(rng: random.Random, items: float) -> tuple[int, ...]:
    """Up to six axes. Some are as short as channels, and the others share the items unevenly."""
    rank = rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5, 6])
    extents = [rng.randint(2, 8) for _ in range(rank - 1) if rng.random() < 0.25]
    weights = [rng.uniform(1, 3) for _ in range(rank - len(extents))]
    remaining_items = items / math.prod(extents)
    for weight in weights:
        extent = max(2, round(remaining_items ** (weight / sum(weights))))
        extents.append(1 << round(math.log2(extent)) if rng.random() < 0.3 else extent)
    rng.shuffle(extents)
    return tuple(extents)


def generate_view(rng: random.Random, shape: tuple[int, ...], writable: bool) -> Side:
    """A permuted, cropped, stepped, flipped or broadcast view. A writable one has gaps."""
    axis_order = list(reversed(range(len(shape))))
    if rng.random() < (0.3 if writable else 0.8):
        rng.shuffle(axis_order)
    gap_axis = rng.choice(axis_order[:2]) if writable else None
    strides = [0] * len(shape)
    offset, pitch, steps_left = 0, 1, 1
    for axis in axis_order:
        if not writable and rng.random() < 0.05:
            continue
        stride = pitch
        if axis == gap_axis and pitch > 1:
            stride += rng.randint(1, 16)
        elif steps_left and (axis == gap_axis or rng.random() < 0.1):
            stride *= rng.randint(2, 4)
            steps_left = 0
        pitch = stride * (shape[axis] + (rng.randint(1, 3) if rng.random() < 0.15 else 0))
        if rng.random() < 0.08:
            offset += stride * (shape[axis] - 1)
            stride = -stride
        strides[axis] = stride
    return Side(tuple(strides), offset)


def generate_workloads(group: str, seed: int, count: int, gaps: bool) -> list[Workload]:
    """Copies of 64 KiB to 32 MiB, in buffers that are aligned as malloc's are."""
    rng = random.Random(f"{group} {seed}")
    workloads: list[Workload] = []
    while len(workloads) < count:
        itemsize = rng.choice([1, 1, 2, 2, 4, 4, 4, 8, 8, 16])
        shape = generate_shape(rng, 2 ** rng.uniform(16, 25) / itemsize)
        source = generate_view(rng, shape, writable=False)
        destination = generate_view(rng, shape, writable=True) if gaps else row_major(shape)
        name = f"{shape}:{source.strides}" + (f"->{destination.strides}" if gaps else "")
        name = f"{name.replace(',)', ')').replace(' ', '')} {itemsize}B"
        workload = Workload(group, name, itemsize, shape, source, destination, misalignment=16)
        if (
            source != destination
            and max(map(workload.buffer_size, (source, destination))) < 1 << 27
        ):
            workloads.append(workload)
    return workloads


# Each set of workloads, for a seed.
SETS: dict[str, Callable[[int], list[Workload]]] = {
    "mixed": lambda _: load_workloads(ttc=False),
    "ttc": lambda _: load_workloads(ttc=True),
    "mixed-unaligned": lambda _: misalign(load_workloads(ttc=False), "mixed-unaligned"),
    "ttc-unaligned": lambda _: misalign(load_workloads(ttc=True), "ttc-unaligned"),
    "random": lambda seed: generate_workloads("random", seed, 100, gaps=False),
    "strided-destination": lambda seed: generate_workloads(
        "strided-destination", seed, 60, gaps=True
    ),
}
