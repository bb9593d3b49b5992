"""The `spillway` command of a package that pip has installed, and `python -m spillway`."""

import os
import signal
import sys

from spillway.commands import PROGRAM


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program must not
    os.execv(PROGRAM, ["spillway", *sys.argv[1:]])


if __name__ == "__main__":
    main()
