"""One exception for each exit code of the command line, with the same message."""

from collections.abc import Mapping
from typing import Any


class Error(Exception):
    """Something that Spillway could not do. `report["error"]` is as in the JSON of a command."""

    exit_code = 6

    def __init__(self, message: str, report: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.report = dict(report or {})

    @property
    def fixes(self) -> list[str]:
        """The flags that would avoid this error, such as "--max-registers 128"."""
        return [fix["flag"] for fix in self.report.get("error", {}).get("fixes", [])]


class CheckFailedError(Error):
    """A result is outside its tolerance, or the virtual GPU has found a bug."""

    exit_code = 1


class BadInputError(Error, ValueError):
    """A scene, a setting or a file cannot be used."""

    exit_code = 2


class GpuRefusedError(Error):
    """The GPU or its compiler has refused."""

    exit_code = 3


class NoGpuError(Error):
    """There is no usable GPU."""

    exit_code = 4


class DivergedError(Error):
    """The simulation has diverged."""

    exit_code = 5


class SceneWarning(UserWarning):
    """The scene is legal, but its result will mislead."""


def error_from(exit_code: int, report: Mapping[str, Any]) -> Error:
    kinds = (CheckFailedError, BadInputError, GpuRefusedError, NoGpuError, DivergedError)
    kind = next((kind for kind in kinds if kind.exit_code == exit_code), Error)
    error = kind(report["error"]["message"], report)
    for fix in report["error"].get("fixes", []):
        error.add_note(f"To {fix['label']}: {fix['flag']}")
    return error
