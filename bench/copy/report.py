"""Timings as Markdown tables and as a chart."""

from dataclasses import dataclass
from html import escape
from math import log2
from statistics import geometric_mean

from workloads import Workload


@dataclass
class Timing:
    """Times as multiples of memcpy's, for the same number of bytes."""

    workload: Workload
    memcpy_seconds: float
    stridewise: float
    baselines: dict[str, float]

    @property
    def fastest_baseline(self) -> float:
        return min(self.baselines.values())

    @property
    def speed_up(self) -> float:
        return self.fastest_baseline / self.stridewise


def format_row(*cells: object) -> str:
    return "| " + " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells) + " |"


def format_header(*titles: str) -> str:
    return format_row(*titles) + "\n" + "|---" * len(titles) + "|"


def format_case_header(baselines: list[str]) -> str:
    return format_header("Case", "`memcpy`, µs", "Stridewise", *baselines, "Speed-up")


def format_case_row(timing: Timing, baselines: list[str]) -> str:
    times = [timing.baselines.get(baseline, "") for baseline in baselines]
    name = f"`{timing.workload.name}`"
    return format_row(name, timing.memcpy_seconds * 1e6, timing.stridewise, *times, timing.speed_up)


def group_timings(sets: dict[str, list[Timing]]) -> dict[str, list[Timing]]:
    """Each set, after its groups if it has several."""
    groups: dict[str, list[Timing]] = {}
    for name, timings in sets.items():
        for timing in timings:
            if timing.workload.group != name:
                groups.setdefault(f"{name}: {timing.workload.group}", []).append(timing)
        groups[name] = timings
    return groups


def format_summary(sets: dict[str, list[Timing]], baselines: list[str]) -> str:
    def format_mean(baseline: str, timings: list[Timing]) -> str:
        times = [timing.baselines[baseline] for timing in timings if baseline in timing.baselines]
        count = f" ({len(times)})" if len(times) < len(timings) else ""
        return f"{geometric_mean(times):.1f}{count}" if times else ""

    lines = [
        format_header(
            "Workloads",
            "Stridewise",
            "Its worst",
            *baselines,
            "Fastest baseline",
            "Speed-up",
            "Least",
        )
    ]
    lines += [
        format_row(
            f"{name} ({len(timings)})",
            geometric_mean(timing.stridewise for timing in timings),
            max(timing.stridewise for timing in timings),
            *(format_mean(baseline, timings) for baseline in baselines),
            geometric_mean(timing.fastest_baseline for timing in timings),
            geometric_mean(timing.speed_up for timing in timings),
            min(timing.speed_up for timing in timings),
        )
        for name, timings in group_timings(sets).items()
    ]
    return "\n".join(lines)


def format_slower_cases(sets: dict[str, list[Timing]], baselines: list[str]) -> str:
    slower_rows = [
        f"| {name} {format_case_row(timing, baselines)}"
        for name, timings in sets.items()
        for timing in timings
        if round(timing.speed_up, 2) < 1
    ]
    if not slower_rows:
        return "No baseline is faster on any case."
    titles, rule = format_case_header(baselines).splitlines()
    return "\n".join(
        ["A baseline is faster on:", "", f"| Set {titles}", f"|---{rule}", *slower_rows]
    )


def render_chart(sets: dict[str, list[Timing]]) -> str:
    """One dot for each case, on a logarithmic scale, and a bar at each geometric mean.

    A case beyond the scale is drawn at its end.
    """
    groups = group_timings(sets)
    left, per_doubling, top, band, lowest, highest = 190, 76, 56, 34, -2, 6
    width, bottom = left + (highest - lowest) * per_doubling + 24, top + band * len(groups)
    series = [("Stridewise", "#0b6bcb", 11), ("Fastest baseline of each case", "#c2570c", 23)]

    def get_x(ratio: float) -> str:
        return f"{left + (min(max(log2(ratio), lowest), highest) - lowest) * per_doubling:.0f}"

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 28}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{left}" y="20" font-weight="bold">Time as a multiple of memcpy\'s '
        "(lower is better; bars mark geometric means)</text>",
    ]
    for power in range(lowest, highest + 1):
        grid_x, stroke = get_x(2.0**power), "#ddd" if power else "#555"
        parts.append(f'<path d="M{grid_x} {top}V{bottom}" stroke="{stroke}"/>')
        parts.append(
            f'<text x="{grid_x}" y="{bottom + 18}" text-anchor="middle">{2.0**power:g}</text>'
        )
    for i, (label, color, _) in enumerate(series):
        parts.append(f'<text x="{left + 110 * i}" y="42" fill="{color}">● {label}</text>')
    for i, (name, timings) in enumerate(groups.items()):
        y = top + band * i
        parts.append(f'<text x="{left - 12}" y="{y + 21}" text-anchor="end">{escape(name)}</text>')
        series_times = [[t.stridewise for t in timings], [t.fastest_baseline for t in timings]]
        for (_, color, y_offset), times in zip(series, series_times, strict=True):
            dots = "".join(
                f'<circle cx="{get_x(time)}" cy="{y + y_offset}" r="3"/>' for time in times
            )
            parts.append(f'<g fill="{color}" fill-opacity="0.4">{dots}</g>')
            bar = f"M{get_x(geometric_mean(times))} {y + y_offset - 7}v14"
            parts.append(f'<path d="{bar}" stroke="black" stroke-width="2"/>')
    return "\n".join([*parts, "</svg>\n"])
