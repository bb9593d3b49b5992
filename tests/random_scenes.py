"""Runs seeded random scenes with both integrators, and counts how often each one diverges.

Usage: random_scenes.py SPILLWAY BACKEND [COUNT]

The scenes are meant to be hard: many have fast jets, little damping, or a sound speed that is too
low. The exit code is 1 if the leapfrog diverges more often than Adams-Bashforth.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

INTEGRATORS = ("adams-bashforth", "leapfrog")
DIVERGED = 5  # spillway's exit code


def physics_of(chance: random.Random) -> dict[str, object]:
    physics: dict[str, object] = {
        "artificial_viscosity": chance.choice([0, 0.01, 0.03, 0.1, 0.1, 1]),
        "density_diffusion": chance.choice([0, 0.05, 0.1, 0.1, 0.5]),
        "smoothing_ratio": round(chance.uniform(1.1, 2), 2),
        "walls": chance.choice(["plain", "plain", "no-slip", "free-slip"]),
    }
    if chance.random() < 0.25:
        physics["kinematic_viscosity"] = chance.choice([1e-3, 0.03, 0.3])
    if chance.random() < 0.15:
        physics["shifting"] = chance.choice([0.3, 1, 2])
    if chance.random() < 0.3:
        physics["sound_speed"] = round(chance.uniform(6, 25), 1)
    return physics


def scene_of(seed: int, integrator: str) -> str:
    chance = random.Random(seed)
    is_3d = chance.random() < 0.25

    def vector(x: object, y: object, z: object) -> str:
        return json.dumps([x, y, z] if is_3d else [x, z])

    lines = ["version = 2", f"spacing = {0.07 if is_3d else 0.025}", "[physics]"]
    physics = {**physics_of(chance), "integrator": integrator}
    lines += [f"{key} = {json.dumps(value)}" for key, value in physics.items()]
    lines += ["[tank]", f"min = {vector(0, 0, 0)}", f"max = {vector(2, 0.6, 1.2)}"]
    lines += [f"open_top = {json.dumps(chance.random() < 0.5)}"]
    if chance.random() < 0.15:
        shake = f"{chance.uniform(0.02, 0.2):.2f} * (1 - cos({chance.uniform(2, 9):.1f} * t))"
        lines += ["[tank.motion]", f"offset = {vector(shake, 0, 0)}"]

    width, depth = chance.uniform(0.3, 0.9), chance.uniform(0.3, 0.7)
    lines += ["[[fluid]]", f"min = {vector(0, 0, 0)}", f"max = {vector(width, 0.6, depth)}"]
    if chance.random() < 0.6:
        velocity = vector(chance.uniform(-6, 6), 0, chance.uniform(-6, 0))
        lines += ["[[fluid]]", f"min = {vector(0.4, 0.1, 0.8)}", f"max = {vector(0.8, 0.5, 1.1)}"]
        lines += [f"velocity = {velocity}"]
    if chance.random() < 0.6:
        top = vector(1.5, 0.45, chance.uniform(0.2, 0.8))
        lines += ["[[obstacle]]", f"min = {vector(1.25, 0.15, 0)}", f"max = {top}"]
        if chance.random() < 0.5:
            push = f"{chance.uniform(0.1, 0.4):.2f} * (cos({chance.uniform(3, 12):.1f} * t) - 1)"
            lines += [f"motion = {{offset = {vector(push, 0, 0)}}}"]
    return "\n".join(lines) + "\n"


def diverges(seed: int, integrator: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"random-{seed}.toml"
        path.write_text(scene_of(seed, integrator))
        run = subprocess.run(
            [sys.argv[1], "run", str(path), "--backend", sys.argv[2], "--until", "1", "--json"],
            capture_output=True,
            text=True,
            env={**os.environ, "OMP_NUM_THREADS": "1"},
            check=False,
        )
    if run.returncode not in (0, DIVERGED):
        sys.exit(f"The scene with seed {seed} did not run:\n{run.stdout}{run.stderr}")
    return run.returncode == DIVERGED


def main() -> None:
    seeds = range(int(sys.argv[3]) if len(sys.argv) > 3 else 100)
    counts = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for integrator in INTEGRATORS:
            results = pool.map(diverges, seeds, [integrator] * len(seeds))
            diverged = [seed for seed, result in zip(seeds, results, strict=True) if result]
            print(f"{integrator}: {len(diverged)} of {len(seeds)} diverged {diverged}", flush=True)
            counts.append(len(diverged))
    sys.exit(1 if counts[1] > counts[0] else 0)


if __name__ == "__main__":
    main()
