"""The types in which a simulation returns its state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

type Numbers = NDArray[np.float64]


class DLPackArray(Protocol):
    """An array that `torch.from_dlpack` and `cupy.from_dlpack` take without a copy."""

    def __dlpack__(self, *arguments: Any, **options: Any) -> Any: ...

    def __dlpack_device__(self) -> tuple[int, int]: ...


@dataclass(frozen=True)
class DeviceArrays:
    """Views of the arrays that the kernels work on. Read them only between calls of `run`.

    They follow the simulation, and their order changes when it sorts the particles. A particle that
    is not in the tank has an x of 1e12.
    """

    ids: DLPackArray
    """Which particle is in each row."""
    positions: DLPackArray
    """float32, measured from `origin`."""
    velocities: DLPackArray
    origin: Sequence[float]
    """The centre of the tank, in the scene's coordinates."""


@dataclass(frozen=True)
class Body:
    """The motion of a rigid body. In 2D, an angle is one number, and counts anticlockwise."""

    position: Numbers
    """Of the centre of mass."""
    rotation: float | Numbers
    """Degrees about x, y and then z, since the start."""
    velocity: Numbers
    angular_velocity: float | Numbers
    """Degrees a second."""


def angles_of(numbers: Sequence[float]) -> float | Numbers:
    return numbers[0] if len(numbers) == 1 else np.array(numbers)


class TimeTable:
    """Rows of measurements, each with its time."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = list(columns)
        self._rows: list[list[float]] = []

    def add(self, time: float, values: Sequence[float]) -> None:
        if self.columns:
            self._rows.append([time, *values])

    def by_column(self) -> dict[str, Numbers]:
        names = ["time_s", *self.columns]
        rows = np.array(self._rows, dtype=np.float64).reshape(-1, len(names))
        return dict(zip(names, rows.T, strict=True))
