"""Prints the table of docs/virtual-gpu.md that compares the counters with Nsight Compute's.

    python docs/compare_counters.py measure > card.json   # needs a GPU and ncu
    python docs/compare_counters.py compare card.json     # needs no card

Both need `spillway` on the path, as in `./run shell`.
"""

import collections
import csv
import json
import subprocess
import sys
from pathlib import Path

# The first step of each of these is counted. A kernel's row is from the first run that launches it.
RUNS = [
    f"dam-break-3d --particles 2000 --rung {rung}"
    for rung in ("first", "all_pairs", "tiles", "grid", "grid_tiles", "list", "packed")
] + ["dam-break-400 --rung single_block"]

METRICS = {
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum": "global_load_sectors",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum": "global_store_sectors",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum": "shared_wavefronts",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum": "shared_wavefronts",
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum": "global_load_requests",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum": "global_store_requests",
}
SHOWN = ("global_load_sectors", "global_store_sectors", "shared_wavefronts")

Counts = dict[str, dict[str, int]]  # by kernel, and then by counter


def output_of(before: list[str], run: str, after: list[str]) -> str:
    command = [*before, "spillway", "run", *run.split(), "--steps", "1", *after]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measured(run: str) -> Counts:
    output = output_of(["ncu", "--csv", "--metrics", ",".join(METRICS)], run, ["--backend", "gpu"])
    counts: Counts = collections.defaultdict(lambda: collections.defaultdict(int))
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        value = int(row["Metric Value"].replace(",", ""))
        counts[row["Kernel Name"]][METRICS[row["Metric Name"]]] += value
    return counts


def cell(on_card: int, counted: int) -> str:
    if on_card == counted:
        return f"{on_card:,}" if on_card else ""
    return f"{on_card:,} / {counted:,}" + (f" ({counted / on_card - 1:+z.1%})" if on_card else "")


def compare(card: dict[str, Counts]) -> None:
    print("| Kernel | Sectors loaded | Sectors stored | Wavefronts |\n|---|---|---|---|")
    shown = set()
    for run in RUNS:
        for kernel in json.loads(output_of([], run, ["--arch", "sm_90", "--json"]))["kernels"]:
            name = kernel["name"]
            if name not in shown:
                cells = [cell(card[run][name][counter], kernel[counter]) for counter in SHOWN]
                print(f"| `{name}` | {' | '.join(cells)} |")
            shown.add(name)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["measure"]:
            print(json.dumps({run: measured(run) for run in RUNS}, indent=1))
        case ["compare", path]:
            compare(json.loads(Path(path).read_text()))
        case _:
            sys.exit(__doc__)
