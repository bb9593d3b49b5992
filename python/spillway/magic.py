"""What `%load_ext spillway` adds to a notebook: %%cuda, %lesson, and the course's commands."""

import os
import re
import shlex
import tempfile
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from spillway.commands import exit_code_and_report, report_of
from spillway.errors import BadInputError, error_from
from spillway.listing import Listing
from spillway.shell import put_commands_on_path


def cuda(line: str, cell: str) -> Listing:
    """Builds and runs the cell as a CUDA program. The first line takes the flags of `spillway exec`.

    With no card, or with `%%cuda --backend virtual`, it runs on the virtual GPU, which looks for bugs
    and counts what each line costs.
    """
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "cell.cu")
        # The empty line stands for %%cuda, so that the line numbers are the editor's.
        source = "\n" + cell
        file.write_text(source, encoding="utf-8")
        exit_code, report = exit_code_and_report("exec", file, "-I", ".", *shlex.split(line))
        if "launches" not in report:
            report["error"]["message"] = report["error"]["message"].replace(folder + "/", "")
            raise error_from(exit_code, report)
        return Listing(source, str(file), report)


def lesson(line: str) -> None:
    """`%lesson 5` goes into the folder lesson5. If that is not there, it copies the lesson into it."""
    words = shlex.split(line)
    if not words or not words[0].isdecimal():
        raise BadInputError("Name the lesson, as in: %lesson 5")
    here = Path.cwd()
    is_in_a_lesson = re.fullmatch(r"lesson\d+", here.name) and (here / "starter.cu").exists()
    folder = (here.parent if is_in_a_lesson else here) / f"lesson{words[0]}"
    if not (folder / "starter.cu").exists():
        report_of("lesson", *words, "--copy", folder)
    os.chdir(folder)
    print(f"The lesson's files are in {folder}")


def load(shell: InteractiveShell) -> None:
    put_commands_on_path()
    shell.magics_manager.register_function(cuda, "cell")
    shell.magics_manager.register_function(lesson, "line")
