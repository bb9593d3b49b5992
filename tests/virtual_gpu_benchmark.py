"""Prints the speed of the virtual GPU, in millions of warp instructions a second.

Usage: virtual_gpu_benchmark.py SPILLWAY

The times are those of the wall clock, so the machine must be otherwise idle. They leave out
compiling.
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

KERNELS = Path(__file__).parent / "samples" / "virtual_gpu_benchmark.cu"
TITLES = {
    "attract": "N bodies: mostly arithmetic",
    "multiply": "Tiled matrix product: mostly shared memory",
    "add": "Adding to a vector: mostly global memory",
}
SIMULATIONS = [
    "dam-break-400 --steps 100",
    "dam-break-3d --particles 5k --neighbors grid --steps 3",
    "dam-break-3d --particles 5k --neighbors list --steps 3",
]


def report_of(words: list[str], cores: list[int]) -> Any:
    """Runs the program on these cores, and returns its JSON."""
    os.sched_setaffinity(0, cores)
    run = subprocess.run(
        [*words, "--backend", "virtual", "--json"], stdout=subprocess.PIPE, check=True
    )
    return json.loads(run.stdout)


def speeds_with(program: str, flags: list[str], cores: list[int]) -> dict[str, float]:
    """Warp instructions a second, by the title of each row."""
    speeds = {}
    report = report_of([program, "exec", str(KERNELS), *flags], cores)
    lines = [line.split() for line in report["stdout"].splitlines()]
    for kernel, title in TITLES.items():
        speeds[title] = statistics.median(
            launch["warp_instructions"] / float(seconds)
            for launch, (name, seconds, _) in zip(report["launches"], lines, strict=True)
            if name == kernel
        )
    for simulation in SIMULATIONS:
        report = report_of([program, "run", *simulation.split(), *flags], cores)
        instructions = sum(kernel["warp_instructions"] for kernel in report["kernels"])
        speeds[f"`run {simulation}`"] = instructions / report["wall_seconds"]
    return speeds


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    cores = sorted(os.sched_getaffinity(0))
    columns = {
        "1 core, every check": speeds_with(sys.argv[1], [], cores[:1]),
        "1 core, `--no-checks`": speeds_with(sys.argv[1], ["--no-checks"], cores[:1]),
    }
    if len(cores) > 1:
        columns[f"{len(cores)} cores, every check"] = speeds_with(sys.argv[1], [], cores)
    print("| Kernels | " + " | ".join(columns) + " |")
    print("|---" * (1 + len(columns)) + "|")
    for title in columns["1 core, every check"]:
        cells = [f"{column[title] / 1e6:.0f}" for column in columns.values()]
        print(f"| {title} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
