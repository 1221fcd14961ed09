"""For test suites: the oracle inside this process, and awkward views for your own kernels."""

import itertools
import json
import os
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray
from stridewise_adapter import Adapter, Message, Unsupported, to_json

from stridewise._core import (
    check_subject,
    default_seed,
    generate_case_layouts,
    generate_shape_layouts,
)

__all__ = [
    "Adapter",
    "Report",
    "Subject",
    "Unsupported",
    "assert_conforms",
    "awkward_views",
    "check",
]

_MIN_LARGE_SIZE = 256

Command = Sequence[str | os.PathLike[str]]


class Subject(Protocol):
    """An Adapter, or anything else that exchanges the protocol's messages as dicts."""

    def greeting(self) -> Message: ...
    def answer(self, case: Message) -> Message: ...


@dataclass(frozen=True)
class Report:
    """True if the check found nothing new."""

    status: int
    """What `stridewise check` would exit with."""
    text: str = field(repr=False)
    data: Message = field(repr=False)
    """What `stridewise check --json` would print."""

    @property
    def findings(self) -> list[Message]:
        return list(self.data["findings"])

    def __bool__(self) -> bool:
        return self.status == 0

    def __str__(self) -> str:
        return self.text


def check(
    subject: Subject | Command,
    *,
    cases: int | None = None,
    seconds: float | None = None,
    seed: int = default_seed,
    known: str | os.PathLike[str] | None = None,
    replay: str | os.PathLike[str] | Iterable[Message] | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    ops: Iterable[str] = (),
    asks: Iterable[str] = (),
) -> Report:
    """Tests a subject against the reference. The options are those of `stridewise check`.

    `subject` runs in this process, unless it is the command of an adapter program. Only then are
    its crashes and hangs findings, and `timeout` and `jobs` used. `replay` takes cases, findings
    or a file.
    """
    replayed: str | None
    if isinstance(replay, str | os.PathLike):
        replayed = Path(replay).read_text(encoding="utf-8")
    else:
        replayed = None if replay is None else "\n".join(map(to_json, replay))
    if isinstance(subject, str):
        raise TypeError(f"a command must be a list of arguments, not the string {subject!r}")
    status, text, data = check_subject(
        [os.fspath(argument) for argument in subject]
        if isinstance(subject, Sequence)
        else (to_json(subject.greeting()), lambda case: to_json(subject.answer(json.loads(case)))),
        cases,
        seconds,
        seed,
        timeout,
        jobs,
        list(ops),
        list(asks),
        "" if known is None else Path(known).read_text(encoding="utf-8"),
        replayed,
        str(Path(__file__).parent / "libexec" / "stridewise"),
    )
    return Report(status, text, json.loads(data))


def assert_conforms(subject: Subject | Command, **options: Any) -> None:
    """Runs `check`, and fails with the whole report if that finds anything new."""
    __tracebackhide__ = True
    if not (report := check(subject, **options)):
        raise AssertionError(report.text)


def awkward_views(
    count: int = 200,
    dtype: DTypeLike = np.float32,
    *,
    shape: Sequence[int] | None = None,
    ndim: int | None = None,
    writable: bool = False,
    seed: int = default_seed,
) -> Iterator[NDArray[Any]]:
    """`count` views from the oracle's generator, each of a storage of its own, its `base`.

    With `writable`, no view reaches an element twice; without, the views are read-only.
    """
    if count < 0:
        raise ValueError(f"count must be 0 or more, not {count}")
    if shape is not None and ndim not in (None, len(shape)):
        raise ValueError(f"shape {tuple(shape)} does not have ndim={ndim} axes")
    # The first cases of a check are its simplest, so sample from many.
    if shape is None:
        layouts = generate_case_layouts(4000 + 4 * count, seed, ndim)
        # Parts of NumPy itself, such as `flat`, stop at 32 axes.
        layouts = [layout for layout in layouts if layout.ndim <= 32 or layout.ndim == ndim]
    else:
        layouts = generate_shape_layouts(20 + 2 * count, seed, shape)
    layouts = [layout for layout in layouts if not (writable and layout.find_self_overlap())]
    random.Random(seed).shuffle(layouts)
    # Views that fill a kernel's tiles are rare among the cases, so every fifth is one of those.
    small = itertools.cycle(
        [layout for layout in layouts if layout.size < _MIN_LARGE_SIZE] or layouts
    )
    large = itertools.cycle(
        [layout for layout in layouts if layout.size >= _MIN_LARGE_SIZE] or layouts
    )
    chosen = (next(large if number % 5 == 4 else small) for number in range(count))
    return (
        layout.view_of(_make_storage(layout.required_size, dtype, writable)) for layout in chosen
    )


def _make_storage(size: int, dtype: DTypeLike, writable: bool) -> NDArray[Any]:
    """Counts up to a prime that the type holds exactly, so that a wrong element shows."""
    kind = np.dtype(dtype)
    modulus = 2 if kind == np.bool_ else {1: 127, 2: 2039}.get(kind.itemsize, 16777213)
    storage = (np.arange(size) % modulus).astype(kind)
    storage.flags.writeable = writable
    return storage
