"""Times layout operations against baselines: run.py BUILD_DIR [GOOGLE-BENCHMARK-OPTION...]."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def main(build_directory: str, *options: str) -> None:
    output = subprocess.check_output(
        [
            Path(build_directory) / "layout_bench",
            "--benchmark_format=json",
            "--benchmark_min_time=0.02",
            "--benchmark_repetitions=7",
            "--benchmark_enable_random_interleaving=true",
            *options,
        ]
    )
    runs = [run for run in json.loads(output)["benchmarks"] if run["run_type"] == "iteration"]
    jobs: dict[str, dict[str, float]] = defaultdict(dict)
    for run in sorted(runs, key=lambda run: int(run["family_index"])):
        job, library = run["run_name"].split("/")
        jobs[job][library] = min(run["real_time"], jobs[job].get(library, float("inf")))

    print("| Job | Stridewise, ns | Baseline | Baseline, ns | Speed-up |\n|---|---|---|---|---|")
    for job, times in jobs.items():
        stridewise_time = times.pop("stridewise", float("nan"))
        baselines = [
            f"{baseline} | {time:.1f} | {time / stridewise_time:.1f}"
            for baseline, time in times.items()
        ]
        for baseline in baselines or [" | | "]:
            print(f"| {job} | {stridewise_time:.1f} | {baseline} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
