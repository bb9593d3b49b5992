"""Commands of the program, as functions. Each keyword is the command's flag of the same name.

They run in a child process, so that a fault on the GPU cannot end this one. Their results have the
keys of the command's JSON.
"""

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from spillway.errors import Error, error_from
from spillway.options import FilePath, Scene, changes_of, flags_of, toml_of

PROGRAM = (Path(__file__).parent / "bin/spillway").resolve()

type Report = dict[str, Any]


def exit_code_and_report(*words: FilePath) -> tuple[int, Report]:
    child = subprocess.run([PROGRAM, "--json", *words], capture_output=True, check=False)
    if not child.stdout.startswith(b"{"):
        said = (child.stdout + child.stderr).decode(errors="replace")
        raise Error(f"The program ended with status {child.returncode}, and no report. {said}")
    return child.returncode, json.loads(child.stdout)


def report_of(*words: FilePath) -> Report:
    exit_code, report = exit_code_and_report(*words)
    if exit_code != 0:
        raise error_from(exit_code, report)
    return report


@contextlib.contextmanager
def _scene_words(scene: Scene, changes: Mapping[str, object] | None) -> Iterator[list[str]]:
    flags = [f"--set={change}" for change in changes_of(changes)]
    if not isinstance(scene, Mapping):
        yield [os.fspath(scene), *flags]
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="scene", suffix=".toml") as file:
        file.write(toml_of(scene))
        file.flush()
        yield [file.name, *flags]


def validate(
    scene: Scene, *, changes: Mapping[str, object] | None = None, **flags: object
) -> Report:
    """Checks a back end against the reference solver. Raises CheckFailedError if they differ."""
    with _scene_words(scene, changes) as words:
        return report_of("validate", *words, *flags_of(flags))


def sweep(
    scene: Scene, *, changes: Mapping[str, object] | None = None, **flags: object
) -> list[Report]:
    """Returns a row for each combination of the settings, as in block_size=[64, 128]."""
    with _scene_words(scene, changes) as words:
        rows: list[Report] = report_of("sweep", *words, *flags_of(flags))["rows"]
    return rows


def inspect(
    target: Scene = "dam-break-400",
    *,
    changes: Mapping[str, object] | None = None,
    **flags: object,
) -> Report:
    """Returns the compiler's report on a CUDA file, or on the kernels that a scene would run."""
    if not isinstance(target, Mapping) and Path(target).suffix not in ("", ".toml"):
        return report_of("inspect", target, *flags_of(flags))
    with _scene_words(target, changes) as words:
        return report_of("inspect", "--scene", *words, *flags_of(flags))


def occupancy(*, block_size: int, registers: int, **flags: object) -> Report:
    """Calculates how many blocks of a kernel fit on one SM."""
    return report_of(
        "occupancy", *flags_of({"block_size": block_size, "registers": registers} | flags)
    )


def check(lesson: int, answer: FilePath = "starter.cu", **flags: object) -> Report:
    """Grades the answer to a lesson. One that fails is a result, with `passed` and a `hint`."""
    try:
        return report_of("lesson", str(lesson), "--check", answer, *flags_of(flags))
    except Error as error:
        if "points" not in error.report:
            raise
        return error.report
