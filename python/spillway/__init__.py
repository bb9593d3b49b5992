"""Spillway: a water simulator that shows how a GPU runs it.

sim = spillway.Simulation("dam-break-400")
sim.run(until=0.2)
print(sim.positions[:, 0].max())
"""

import atexit
import os
from typing import TYPE_CHECKING

from spillway import _core
from spillway.arrays import Body, DeviceArrays
from spillway.commands import check, inspect, occupancy, sweep, validate
from spillway.errors import (
    BadInputError,
    CheckFailedError,
    DivergedError,
    Error,
    GpuRefusedError,
    NoGpuError,
    SceneWarning,
)
from spillway.options import Settings
from spillway.pictures import Video
from spillway.simulation import Simulation

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = [
    "BadInputError",
    "Body",
    "CheckFailedError",
    "DeviceArrays",
    "DivergedError",
    "Error",
    "GpuRefusedError",
    "NoGpuError",
    "SceneWarning",
    "Settings",
    "Simulation",
    "Video",
    "check",
    "inspect",
    "occupancy",
    "scenes",
    "sweep",
    "validate",
]
__version__ = _core.VERSION

atexit.register(_core.prepare_exit)
os.register_at_fork(before=_core.stop_threads)


def scenes() -> list[str]:
    """Returns the names of the built-in scenes."""
    return _core.built_in_scenes()


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """`%load_ext spillway` calls this."""
    from spillway import magic  # IPython is not needed until now

    magic.load(shell)
