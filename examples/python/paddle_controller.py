"""A controller steers a paddle so that it absorbs a wave, which a fixed wall would reflect.

In a long wave, water of depth d moves at sqrt(g / d) times the surface's elevation. A paddle that
moves at that speed lets the wave pass into it. It needs matplotlib.
"""

import math

import matplotlib.pyplot as plt

import spillway

DEPTH = 0.2  # m
SECONDS = 4.0
INTERVAL = 0.02  # s between two decisions of the controller

# The raised water on the left becomes a wave. The paddle on the right has room to move back.
SCENE = {
    "spacing": 0.0125,
    "tank": {"min": [0, 0], "max": [2.4, 0.4]},
    "fluid": [{"min": [0, 0], "max": [2, DEPTH]}, {"min": [0, 0], "max": [0.5, DEPTH + 0.05]}],
    "obstacle": [
        {"name": "paddle", "min": [2, 0], "max": [2.1, 0.4], "motion": {"offset": [0, 0]}}
    ],
    "probe": [
        {"name": "middle", "type": "elevation", "position": [1, DEPTH]},
        {"name": "ahead", "type": "elevation", "position": [1.9, DEPTH]},
    ],
}


def simulate(gain: float) -> spillway.Simulation:
    sim = spillway.Simulation(SCENE)
    offset = 0.0
    while sim.time < SECONDS:
        elevation = sim.read_probes()["ahead_m"]
        offset += gain * math.sqrt(9.81 / DEPTH) * elevation * INTERVAL
        offset = min(max(offset, -0.05), 0.25)  # the paddle's stroke
        sim.steer("paddle", [offset, 0], response_time=INTERVAL)
        sim.run(until=sim.time + INTERVAL, probe_every=INTERVAL)
    return sim


def main() -> None:
    for label, gain in (("Fixed paddle", 0), ("Steered paddle", 1)):
        probes = simulate(gain).probes
        time, elevation = probes["time_s"], 1000 * probes["middle_m"]
        print(f"{label}: {elevation[time > SECONDS / 2].std():.1f} mm of waves are left (rms)")
        plt.plot(time, elevation, label=label)
    plt.xlabel("Time, s")
    plt.ylabel("Elevation in the middle of the flume, mm")
    plt.legend()
    plt.savefig("paddle_controller.png")
    print("Saved paddle_controller.png")


if __name__ == "__main__":
    main()
