"""Turns Python values into what the library and the command line read: flags and TOML."""

import json
import os
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np

from spillway.errors import BadInputError

type FilePath = str | os.PathLike[str]
type Scene = FilePath | Mapping[str, Any]
type Backend = Literal["gpu", "cpu", "virtual", "reference"]


class Settings(TypedDict, total=False):
    """How the GPU runs. Each key is the flag of the same name, and None is its default."""

    block_size: int | None
    max_registers: int | None
    memory: Literal["auto", "global", "shared", "texture", "zero-copy", "zero-copy-output"] | None
    neighbors: Literal["auto", "all-pairs", "grid", "list"] | None
    neighbor_batch: int | None
    rung: str | None
    cap_with: Literal["maxrregcount", "launch-bounds", "maxnreg"] | None
    extra_shared: int | None
    debug: bool
    kernels: FilePath | None
    allow_long_kernels: bool


def flags_of(options: Mapping[str, object]) -> list[str]:
    """{"block_size": [64, 128], "debug": True} gives ["--block-size=64,128", "--debug"]."""
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            flags.append(flag)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            unset = "none" if name == "max_registers" else "auto"
            flags.append(f"{flag}={','.join(unset if one is None else str(one) for one in value)}")
        elif value is not None and value is not False:
            flags.append(f"{flag}={value}")
    return flags


def _plain(value: object) -> object:
    """Converts the values of NumPy and pathlib, which TOML does not know."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise BadInputError(f"A scene cannot hold {value!r}.")


def _inline(value: object) -> str:
    """Writes one TOML value on one line. TOML writes numbers and text as JSON does."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_inline(str(k))} = {_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if isinstance(value, float):
        return repr(float(value))
    if isinstance(value, str | int):
        return json.dumps(value, ensure_ascii=False)
    return _inline(_plain(value))


def changes_of(changes: Mapping[str, object] | None) -> list[str]:
    """Each item of the result is the value of one `--set`. A dict changes only the keys it has."""
    items = []
    for key, value in (changes or {}).items():
        if isinstance(value, Mapping):
            items += [f"{key}.{inner}" for inner in changes_of(value)]
        else:
            items.append(f"{key}={_inline(value)}")
    return items


def flags_of_settings(settings: Settings) -> str:
    known = Settings.__annotations__
    if unknown := [name for name in settings if name not in known]:
        raise BadInputError(
            f"'{unknown[0]}' is not an argument, and not a GPU setting: {', '.join(known)}."
        )
    return shlex.join(flags_of(settings))


def _with_full_paths(key: str, value: object) -> object:
    if isinstance(value, Mapping):
        return {k: _with_full_paths(k, v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [_with_full_paths("", item) for item in value]
    is_path = key in ("file", "table") and isinstance(value, str | os.PathLike)
    return os.path.abspath(str(value)) if is_path else value


def toml_of(scene: Mapping[str, Any]) -> str:
    """The text has a line for each key. Files that it names are found from the current folder."""
    return "".join(
        f"{_inline(str(key))} = {_inline(_with_full_paths(key, value))}\n"
        for key, value in scene.items()
    )
