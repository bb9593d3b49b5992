"""A running simulation."""

import math
import os
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from tqdm import tqdm

from spillway import _core
from spillway.arrays import Body, DeviceArrays, Numbers, TimeTable, angles_of
from spillway.errors import BadInputError, SceneWarning
from spillway.options import (
    Backend,
    FilePath,
    Scene,
    Settings,
    changes_of,
    flags_of_settings,
    toml_of,
)
from spillway.pictures import Look, Video, drawing

_NO_STEP = 2**62
_SLICE_SECONDS = 0.05  # Ctrl-C and other threads get their turn between two slices of steps

type _HostArrays = tuple[NDArray[np.int64], Numbers, Numbers, Numbers, Numbers]


def _numbers(values: ArrayLike) -> Sequence[float]:
    return [float(value) for value in np.ravel(values)]


def _next_multiple(now: float, interval: float) -> float:
    multiple = (math.floor(now / interval) + 1) * interval
    return multiple if multiple > now else max(multiple + interval, math.nextafter(now, math.inf))


def _progress_bar(is_shown: bool) -> "tqdm[None]":
    layout = "simulating: {percentage:3.0f}%|{bar}| {remaining} left"
    return tqdm(
        total=1.0,
        delay=1,
        mininterval=0.2 if sys.stderr.isatty() else 1,
        leave=False,
        bar_format=layout,
        disable=not is_shown,
    )


class Simulation:
    """Water in a scene. All units are SI, and angles are in degrees.

    `scene` is the name of a built-in scene, the path of a scene file, or a dict with the keys of
    such a file. `changes` replaces some of its values, as `--set` does. `particles` or `spacing`
    rescales it. `resume` is a checkpoint to start from. The default `backend` is the GPU if there
    is one, and else the CPU. The other keywords are the GPU's `Settings`.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        changes: Mapping[str, object] | None = None,
        particles: int | str | None = None,
        spacing: float | None = None,
        backend: Backend | None = None,
        resume: FilePath | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        if particles is not None and spacing is not None:
            raise BadInputError("Give either particles or spacing.")
        self._settings = settings
        self._solver = _core.Solver(
            name="scene" if isinstance(scene, Mapping) else os.fspath(scene),
            text=toml_of(scene) if isinstance(scene, Mapping) else None,
            changes=changes_of(changes),
            particles=None if particles is None else str(particles),
            spacing=spacing,
            checkpoint=None if resume is None else os.fspath(resume),
            backend=backend,
            flags=flags_of_settings(settings),
        )
        self._description = self._solver.description()
        for warning in self._description["warnings"]:
            warnings.warn(warning, SceneWarning, stacklevel=2)
        self._gauges = _core.Gauges(self._solver)
        self._probes, self._body_motion = map(TimeTable, self._gauges.columns())
        self._measured_time: float | None = None
        self._copied: tuple[int, _HostArrays] | None = None
        self._slice = 1

    def __repr__(self) -> str:
        name = self._description["name"]
        return f"<Simulation of '{name}' at t = {self.time:.4g} s, back end {self.backend}>"

    def _repr_png_(self) -> bytes | None:
        return self.picture()._repr_png_()

    @property
    def backend(self) -> Backend:
        backend: Backend = self._description["backend"]
        return backend

    @property
    def dimension(self) -> int:
        return int(self._description["dimension"])

    @property
    def spacing(self) -> float:
        """The distance between two particles at the start."""
        return float(self._description["spacing"])

    @property
    def step(self) -> int:
        return self._solver.progress()[0]

    @property
    def time(self) -> float:
        return self._solver.progress()[1]

    def run(
        self,
        until: float | None = None,
        *,
        steps: int | None = None,
        probe_every: float = 0.005,
        progress: bool = True,
    ) -> Self:
        """Simulates until the time `until`, or for `steps` more steps, whichever ends first.

        A step is never shortened, so the time may be passed by less than one step. After Ctrl-C,
        the simulation is at the end of a step, and can go on.
        """
        if until is None and steps is None:
            raise BadInputError("Say how far to run: until=SECONDS or steps=COUNT.")
        if (until is not None and math.isnan(until)) or (steps is not None and steps < 0):
            raise BadInputError("until must be a number, and steps must not be negative.")
        if not probe_every >= 1e-12:
            raise BadInputError(f"probe_every is {probe_every}, but must be a positive time.")
        first_step, first_time = self._solver.progress()
        last_step = _NO_STEP if steps is None else first_step + int(steps)
        last_time = math.inf if until is None else until
        with _progress_bar(progress) as bar:

            def show(step: int, now: float) -> None:
                by_steps = (step - first_step) / (last_step - first_step)
                by_time = (now - first_time) / (last_time - first_time)
                bar.update(min(max(by_steps, by_time), 0.999) - bar.n)

            self._advance(last_step, last_time, probe_every, show)
        return self

    def _advance(
        self,
        last_step: int,
        last_time: float,
        probe_every: float,
        show: Callable[[int, float], None],
    ) -> None:
        step, now = self._solver.progress()
        due = self._measure_if_due(now, probe_every)
        while step < last_step and now < last_time:
            start = time.perf_counter()
            end_of_slice = step + self._slice
            self._solver.advance(min(last_step, end_of_slice), min(last_time, due))
            seconds = time.perf_counter() - start
            step, now = self._solver.progress()
            if seconds < _SLICE_SECONDS and step == end_of_slice:
                self._slice *= 2
            elif seconds > 4 * _SLICE_SECONDS:
                self._slice = max(self._slice // 2, 1)
            due = self._measure_if_due(now, probe_every)
            show(step, now)

    def _measure_if_due(self, now: float, interval: float) -> float:
        """Returns the time of the next measurement."""
        if not self._probes.columns and not self._body_motion.columns:
            return math.inf
        if self._measured_time is None or now >= _next_multiple(self._measured_time, interval):
            probes, bodies = self._gauges.read(self._solver)
            self._measured_time = now
            self._probes.add(now, probes)
            self._body_motion.add(now, bodies)
        return _next_multiple(now, interval)

    def _host_arrays(self) -> _HostArrays:
        step = self.step
        if self._copied is None or self._copied[0] != step:
            self._copied = (step, self._solver.host_arrays())
        return self._copied[1]

    @property
    def ids(self) -> NDArray[np.int64]:
        """Which particle is in each row of the arrays below. They leave out those not in the tank."""
        return self._host_arrays()[0]

    @property
    def positions(self) -> Numbers:
        """A read-only copy, with a row for each particle and a column for each axis."""
        return self._host_arrays()[1]

    @property
    def velocities(self) -> Numbers:
        return self._host_arrays()[2]

    @property
    def densities(self) -> Numbers:
        return self._host_arrays()[3]

    @property
    def pressures(self) -> Numbers:
        return self._host_arrays()[4]

    @property
    def device(self) -> DeviceArrays:
        """The GPU's own arrays, for PyTorch and CuPy."""
        return DeviceArrays(*self._solver.device_arrays())

    @property
    def probes(self) -> dict[str, Numbers]:
        """The columns of probes.csv so far. `pandas.DataFrame(sim.probes)` makes them a table."""
        return self._probes.by_column()

    @property
    def body_motion(self) -> dict[str, Numbers]:
        """The columns of bodies.csv so far."""
        return self._body_motion.by_column()

    def read_probes(self) -> dict[str, float]:
        """Measures now, and adds no row to `probes`."""
        return dict(zip(self._probes.columns, self._gauges.read(self._solver)[0], strict=True))

    @property
    def bodies(self) -> dict[str, Body]:
        return {
            name: Body(np.array(place), angles_of(turn), np.array(velocity), angles_of(spin))
            for name, place, turn, velocity, spin in self._solver.bodies()
        }

    def push(
        self,
        body: str,
        velocity: ArrayLike | None = None,
        angular_velocity: ArrayLike | None = None,
    ) -> None:
        """Gives a rigid body new velocities. One that is left out stays as it is."""
        self._solver.push(
            body,
            None if velocity is None else _numbers(velocity),
            None if angular_velocity is None else _numbers(angular_velocity),
        )

    def steer(self, obstacle: str, offset: ArrayLike, response_time: float = 0.05) -> None:
        """Moves an obstacle toward `offset` from its place in the scene, and ends its own motion.

        It moves as on a critically damped spring, whose time constant is `response_time`.
        """
        self._solver.steer(obstacle, _numbers(offset), response_time)

    @property
    def gravity(self) -> tuple[float, ...]:
        return tuple(self._solver.physics()[0])

    @gravity.setter
    def gravity(self, gravity: ArrayLike) -> None:
        self._solver.change_physics(_numbers(gravity), self.kinematic_viscosity)

    @property
    def kinematic_viscosity(self) -> float:
        return self._solver.physics()[1]

    @kinematic_viscosity.setter
    def kinematic_viscosity(self, viscosity: float) -> None:
        self._solver.change_physics(self.gravity, viscosity)

    def configure(self, **settings: Unpack[Settings]) -> None:
        """Changes some of the GPU's settings, and keeps the water. The CPU ignores them."""
        merged = self._settings | settings
        self._solver.configure(flags_of_settings(merged))
        self._settings = merged
        self._slice = 1

    @property
    def flags(self) -> str:
        """The GPU's settings as command-line flags. On a GPU, every `auto` has been decided."""
        return self._solver.flags()

    def save(self, path: FilePath) -> None:
        """Writes a checkpoint, for `Simulation(scene, resume=path)` or `--resume`."""
        self._solver.save(os.fspath(path))

    def write_vtp(self, path: FilePath) -> None:
        """Writes the particles for ParaView."""
        self._solver.write_vtp(os.fspath(path))

    def picture(self, **look: Unpack[Look]) -> Image.Image:
        """Draws the water as it is now."""
        with drawing(self._solver, **look) as draw:
            return draw()

    def video(
        self,
        until: float,
        *,
        fps: float = 25,
        speed: float = 1,
        progress: bool = True,
        **look: Unpack[Look],
    ) -> Video:
        """Simulates until that time, and draws the way there. A `speed` under 1 is slow motion."""
        start = self.time
        if not (0 < fps <= 240 and 0 < speed < math.inf and start < until < math.inf):
            raise BadInputError(
                f"A video needs an end after t = {start:.4g} s, 0 to 240 frames a second, "
                "and a positive speed."
            )
        count = math.ceil((until - start) * fps / speed - 1e-9)
        with drawing(self._solver, **look) as draw, _progress_bar(progress) as bar:
            frames = [draw()]
            for frame in range(1, count + 1):
                self.run(min(start + frame * speed / fps, until), progress=False)
                frames.append(draw())
                bar.update(0.999 / count)
        return Video(frames, fps)
