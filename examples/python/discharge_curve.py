"""Plots the discharge over a broad-crested weir against the head, with the theory of critical flow.

The head is the water's energy above the crest: its level, plus u^2 / 2g. Without losses, the
discharge is 1.705 head^1.5. It needs matplotlib, and about half a minute on two cores.
"""

import argparse
import math

import matplotlib.pyplot as plt
import numpy as np

import spillway

GRAVITY = 9.81
COEFFICIENT = math.sqrt(GRAVITY) * math.pow(2 / 3, 1.5)
CREST = 0.2  # m
SECONDS = 6.0


def weir(discharge: float, spacing: float) -> dict[str, object]:
    level = CREST + math.pow(discharge / COEFFICIENT, 2 / 3)  # to start with
    # A ramp leads up to the crest, so that the flow does not separate at an edge.
    outline = [[-0.4, 0], [0.5, 0], [0.5, CREST], [0, CREST]]
    return {
        "spacing": spacing,
        "tank": {"min": [-1.2, 0], "max": [0.9, 0.6], "open_top": True},
        "fluid": [{"min": [-1.2, 0], "max": [0, level]}],
        "obstacle": [{"shape": "polygon", "points": outline}],
        "inlet": [{"min": [-1.2, 0], "max": [-1.2, level], "discharge": discharge, "ramp": 0.5}],
        "outlet": [{"min": [0.5, 0], "max": [0.9, 0]}],
        "probe": [{"name": "level", "type": "elevation", "position": [-0.6, CREST]}],
    }


def simulated_head(discharge: float, spacing: float) -> float:
    probes = spillway.Simulation(weir(discharge, spacing)).run(SECONDS, probe_every=0.02).probes
    level = float(probes["level_m"][probes["time_s"] > SECONDS / 2].mean())
    return level + (discharge / (CREST + level)) ** 2 / (2 * GRAVITY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spacing", type=float, default=0.0125, help="metres; try 0.004 on a GPU")
    parser.add_argument("--discharges", type=float, nargs="+", default=[0.08, 0.14, 0.2])
    options = parser.parse_args()

    heads = []
    for discharge in options.discharges:
        heads.append(simulated_head(discharge, options.spacing))
        error = discharge / (COEFFICIENT * heads[-1] ** 1.5) - 1
        print(f"{discharge} m^2/s at a head of {heads[-1]:.3f} m: {error:+.1%} from the theory")

    curve = np.linspace(0, 1.1 * max(heads))
    plt.plot(curve, COEFFICIENT * curve**1.5, label="Critical flow")
    plt.plot(heads, options.discharges, "o", label=f"Spillway, spacing {options.spacing} m")
    plt.xlabel("Head above the crest, m")
    plt.ylabel("Discharge, m²/s")
    plt.legend()
    plt.savefig("discharge_curve.png")
    print("Saved discharge_curve.png")


if __name__ == "__main__":
    main()
