"""Pictures and videos of a simulation."""

import base64
import contextlib
import io
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, TypedDict, Unpack

from PIL import Image

from spillway import _core
from spillway.errors import BadInputError
from spillway.options import FilePath

_OPENGL = threading.Lock()  # a process has one display off screen
_ANIMATED_FORMATS = {".gif": "GIF", ".png": "PNG", ".webp": "WEBP"}


class Look(TypedDict, total=False):
    """How the water is drawn."""

    view: Literal[
        "water", "speed", "pressure", "density", "block", "warp", "sm", "memory", "neighbours"
    ]
    size: tuple[int, int]
    camera: tuple[float, float, float]
    """Yaw and pitch in degrees, and the zoom."""


@contextlib.contextmanager
def drawing(solver: _core.Solver, **look: Unpack[Look]) -> Iterator[Callable[[], Image.Image]]:
    """Gives a function that draws the solver's water as it is at each call."""
    if unknown := look.keys() - Look.__annotations__.keys():
        raise BadInputError(f"A picture takes view, size and camera, not {', '.join(unknown)}.")
    size = look.get("size", (640, 360))
    with _OPENGL:
        painter = _core.Painter(solver, look.get("view", "water"), size, look.get("camera"))
        with contextlib.closing(painter):
            yield lambda: Image.frombytes("RGB", size, painter.draw(solver))


@dataclass(frozen=True, repr=False)
class Video:
    """Pictures in sequence. A notebook plays them."""

    frames: Sequence[Image.Image]
    fps: float = 25

    def __repr__(self) -> str:
        return f"<Video of {len(self.frames)} frames, {self.fps:g} a second>"

    def save(self, path: FilePath) -> None:
        """Writes an animated .gif, .png or .webp file."""
        kind = _ANIMATED_FORMATS.get(Path(path).suffix.lower())
        if kind is None:
            raise BadInputError(
                f"A video is saved as .gif, .png or .webp, not as '{path}'. "
                "'spillway render' writes .mp4 files."
            )
        self._write(Path(path), kind)

    def _write(self, file: Path | IO[bytes], kind: str) -> None:
        first, *others = self.frames
        first.save(
            file, kind, save_all=True, append_images=others, duration=1000 / self.fps, loop=0
        )

    def _repr_html_(self) -> str:
        file = io.BytesIO()
        self._write(file, "WEBP")
        data = base64.b64encode(file.getvalue()).decode()
        return f'<img alt="A video of the water" src="data:image/webp;base64,{data}">'
