"""Opens a shell that has the course's commands:  python -m spillway.shell"""

import os
import sys
from pathlib import Path

from spillway import _core
from spillway.commands import PROGRAM
from spillway.errors import Error


def put_commands_on_path() -> None:
    """Makes `spillway` and `nvcc` the ones that belong to this package."""
    folders = [PROGRAM.parent]
    try:
        nvcc, *flags = _core.nvcc_words()
    except Error:
        pass  # the command that needs nvcc says how to get it
    else:
        folders += [Path(nvcc).parent, _core.fetched_tools_prefix() / "bin"]
        if flags:
            given = os.environ.get("NVCC_PREPEND_FLAGS", "")
            os.environ["NVCC_PREPEND_FLAGS"] = " ".join([*flags, given])
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])


def main() -> None:
    put_commands_on_path()
    print("This shell has spillway and nvcc. Try 'spillway lesson'; 'exit' leaves it.", flush=True)
    shell = os.environ.get("SHELL", "/bin/sh")
    os.execvp(shell, [shell, *sys.argv[1:]])


if __name__ == "__main__":
    main()
