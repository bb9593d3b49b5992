"""Checks that includes point one way, and that only device/runtime/ calls the CUDA runtime.

Usage: check_layers.py CHECKOUT
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

# Each layer, and the other layers that it may include. A file belongs to the longest name that its
# path starts with. "sim/*" stands for all layers in sim/, and "CUDA" for the toolkit's headers.
# Only a file's own #include lines count, and not what the included headers include.
LAYERS = {
    "base/": "",
    "compat/": "base/",
    "kernels/picture.h": "",
    "kernels/": "kernels/picture.h CUDA",
    "device/card": "base/ CUDA",
    "device/compile/": "base/ CUDA compat/ device/card",
    "device/settings": "base/ device/compile/",
    "device/runtime/": "base/ CUDA device/card device/compile/",
    "device/inspect/": "base/ CUDA device/card device/compile/ device/runtime/ device/settings",
    "device/faults": "base/ device/card device/compile/ device/inspect/ device/runtime/",
    "device/virtual/include/": "",
    "device/virtual/": "base/ device/virtual/include/",
    "device/virtual/cudart/": "base/ device/virtual/ device/virtual/include/",
    "device/virtual/tools/": "base/ device/card device/compile/ device/inspect/ device/runtime/ "
    "device/virtual/",
    "device/virtual/backend/": "base/ CUDA device/card device/compile/ device/runtime/ "
    "device/virtual/ device/virtual/tools/",
    "sim/state.hpp": "",
    "sim/scene/": "base/ sim/state.hpp",
    "sim/": "base/ sim/state.hpp sim/scene/ device/settings kernels/picture.h",
    "sim/reference/": "base/ sim/state.hpp sim/scene/ sim/",
    "sim/cpu/": "base/ sim/state.hpp sim/scene/ sim/",
    "sim/gpu/": "base/ sim/state.hpp sim/scene/ sim/ CUDA device/* kernels/*",
    "sim/measure/": "base/ sim/state.hpp sim/scene/ sim/ sim/reference/ sim/gpu/",
    "sim/io/": "base/ sim/state.hpp sim/scene/ sim/ sim/measure/",
    "sim/ranks/": "base/ sim/state.hpp sim/scene/ sim/ sim/cpu/ sim/gpu/ sim/measure/ sim/io/ "
    "device/* kernels/*",
    "sim/make_solver.cpp": "sim/ sim/scene/ sim/reference/ sim/cpu/ sim/gpu/ device/runtime/",
    "sim/spillway.hpp": "base/ device/settings sim/*",
    "render/": "base/",
    "tutorials/grader/": "base/ device/*",
    "app/view/": "base/ device/* sim/* render/",
    "app/session/": "base/ device/* sim/* render/ app/view/",
    "app/panels/": "base/ device/* sim/* render/ tutorials/grader/ app/view/ app/session/",
    "app/cli/": "base/ device/* sim/* render/ tutorials/grader/ app/view/ app/session/ app/panels/",
    "app/main.cpp": "base/ app/cli/",
    "app/mpi/": "base/ device/runtime/ sim/ sim/ranks/ app/cli/",
    "python/": "base/ device/* sim/* render/ app/view/",
}

# The first calls CUDA's runtime. The others declare and define the virtual GPU's.
WITH_RUNTIME_NAMES = {"device/runtime/", "device/virtual/include/", "device/virtual/cudart/"}

FOLDERS = ["app", "base", "compat", "device", "kernels", "python", "render", "sim"]
FOLDERS += ["tutorials/grader"]
# The kernels of an old release, which are kept as they were.
NOT_CHECKED = "compat/kernels/"
SUFFIXES = {".cpp", ".hpp", ".h", ".cu", ".cuh"}

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<](.+?)[">]', re.MULTILINE)
CUDA_HEADER = re.compile(r"cuda|cub/|cublas|thrust/|nv|cooperative_|(driver|vector)_types\.h")
# The functions cudaOcc* are not part of the runtime: they calculate, and need no GPU.
RUNTIME_CALL = re.compile(r"\b(?!cudaOcc[A-Z])cu(?:da)?[A-Z][A-Za-z0-9]*(?=\s*\()|<<<")
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL
)


def layer_of(path: str) -> str | None:
    return max((layer for layer in LAYERS if path.startswith(layer)), key=len, default=None)


def may_include(layer: str, other: str | None) -> bool:
    patterns = [layer, *LAYERS[layer].split()]
    return other is not None and any(fnmatchcase(other, pattern) for pattern in patterns)


def require_no_cycle_in_table() -> None:
    """Raises graphlib.CycleError, which lists the layers in the cycle."""
    below = {a: [b for b in LAYERS if a != b and may_include(a, b)] for a in LAYERS}
    graphlib.TopologicalSorter(below).prepare()


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def wrong_includes(root: Path, file: Path, layer: str) -> Iterator[tuple[int, str]]:
    for include in INCLUDE.finditer(file.read_text(encoding="utf-8")):
        name = include[1]
        places = [folder / name for folder in (file.parent, root) if (folder / name).is_file()]
        if places:
            other = layer_of(places[0].resolve().relative_to(root).as_posix())
        elif CUDA_HEADER.match(name):
            other = "CUDA"
        else:
            continue
        if not may_include(layer, other):
            allowed = LAYERS[layer] or "no other layer"
            yield line_of(include), f"{layer} must not include {name}. It may include: {allowed}"


def runtime_calls(file: Path) -> Iterator[tuple[int, str]]:
    text = file.read_text(encoding="utf-8")
    code = COMMENT_OR_LITERAL.sub(lambda match: "\n" * match[0].count("\n"), text)
    for call in RUNTIME_CALL.finditer(code):
        yield line_of(call), f"only device/runtime/ may use {call[0]}. Call runtime() instead."


def problems_in(root: Path, file: Path) -> Iterator[tuple[int, str]]:
    layer = layer_of(file.relative_to(root).as_posix())
    if layer is None:
        yield 1, "this file is in no layer. Add a row to the table in cmake/check_layers.py."
        return
    yield from wrong_includes(root, file, layer)
    if layer not in WITH_RUNTIME_NAMES:
        yield from runtime_calls(file)


def main() -> int:
    require_no_cycle_in_table()
    root = Path(sys.argv[1]).resolve()
    files = sorted(file for folder in FOLDERS for file in (root / folder).rglob("*"))
    problems = [
        f"{file.relative_to(root)}:{line}: {problem}\n"
        for file in files
        if file.suffix in SUFFIXES and not file.is_relative_to(root / NOT_CHECKED)
        for line, problem in problems_in(root, file)
    ]
    sys.stdout.writelines(problems)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
