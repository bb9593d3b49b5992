"""Calculates the table of "A billion particles" in ranks.md, which says what was measured."""

import sys

# Measured on one H100. Times are in seconds.
PER_PARTICLE = 0.775e-9  # for a step in one process
FIRST_PASS_SHARE = 0.56
SECOND_PASS_SHARE = 0.31
CHOOSING = 0.09e-9  # for each own particle, when a new halo is chosen
SORTING = 0.13e-9  # for each ghost, at the same time
PACKING = 0.18e-9  # for each ghost in a step, with the unpacking
NEW_HALOS = 0.25  # in each step
GHOST_LAYERS = 4.6
IMBALANCE = 0.04
STEPS = 42_000  # for one second; calculated from those of 0.89M particles

LATENCY = 0.2e-3  # assumed, for all messages and waits of a step

PARTICLES = 1e9
CUT = {"x": 1549 * 693, "y": 924 * 693}  # the particles in one layer of the water at the start


def step_seconds(ranks: int, ghosts: float, bytes_per_second: float) -> float:
    own = PARTICLES / ranks
    compute = own * (PER_PARTICLE + NEW_HALOS * CHOOSING) + ghosts * (PACKING + NEW_HALOS * SORTING)
    inside = (own - ghosts) * PER_PARTICLE
    density_rates = 4 * ghosts / bytes_per_second
    states = 28 * ghosts / bytes_per_second
    waiting = max(density_rates - FIRST_PASS_SHARE * inside, 0)
    waiting += max(states - SECOND_PASS_SHARE * inside, 0)
    waiting += NEW_HALOS * states  # nothing is computed while a new halo travels
    return (1 + IMBALANCE) * compute + waiting + LATENCY


def main() -> None:
    for ranks, axis in (8, "x"), (64, "x"), (64, "y"):
        for link in 12.5, 50:
            ghosts = 2 * GHOST_LAYERS * CUT[axis]
            step = step_seconds(ranks, ghosts, link * 1e9)
            efficiency = PARTICLES / ranks * PER_PARTICLE / step
            sys.stdout.write(
                f"| {ranks} | {axis} | {ghosts * ranks / PARTICLES:.0%} | {link:g} GB/s "
                f"| {1000 * step:.0f} ms | {efficiency:.0%} | {STEPS * step / 60:.0f} min |\n"
            )


if __name__ == "__main__":
    main()
