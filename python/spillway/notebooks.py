"""Writes lessons as Jupyter notebooks:  python -m spillway.notebooks [NUMBER...]

A notebook is made from the lesson's text and its starter. Its commands become cells, and so do the
exercise and its check. It holds its pictures, so it can be copied to another machine.
"""

import argparse
import base64
import json
import mimetypes
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spillway.commands import report_of
from spillway.errors import BadInputError, Error

type Cell = dict[str, Any]

FENCE = re.compile(
    r"^```(sh|console[^\n]*)\n(.*?)^```\n(\*Recorded on [^\n]*\*\n)?", re.MULTILINE | re.DOTALL
)
LINK = re.compile(r"(!?)\[([^\]]*)\]\((?!https?:|#)([^)#\s]+)[^)\s]*\)")
CODE = re.compile(r"(^```.*?^```|(?<!\[)`[^`\n]*`)", re.MULTILINE | re.DOTALL)
ABOUT_THE_WINDOW = (
    "*The window needs a desktop. There, `spillway lesson {number}` opens it. "
    "You can take the lesson without it.*"
)


def text_cell(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip()}


def code_cell(code: str, output: str = "", tag: str = "") -> Cell:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"tags": [tag] if tag else []},
        "outputs": [{"output_type": "stream", "name": "stdout", "text": output}] if output else [],
        "source": code.strip(),
    }


def with_own_links(text: str, folder: Path) -> str:
    """Pictures go into the text, and links to lessons lead to their notebooks."""

    def replaced(link: re.Match[str]) -> str:
        is_picture, words, address = link.groups()
        if is_picture:
            data = base64.b64encode((folder / address).read_bytes()).decode()
            return f"![{words}](data:{mimetypes.guess_type(address)[0]};base64,{data})"
        if lesson := re.search(r"(?:^|/)(\d+)-[^/]*/README\.md$", address):
            return f"[{words}](lesson{int(lesson[1])}.ipynb)"
        # A notebook cannot open a file of the installed manual.
        return f"{words} (`{'/'.join(Path(address).parts[-2:])}`)"

    parts = CODE.split(re.sub(r"<!--.*?-->\n?", "", text, flags=re.DOTALL))
    parts[::2] = [LINK.sub(replaced, prose) for prose in parts[::2]]
    return "".join(parts).replace("Next, after `cd ..`:", "Next:")


def exercise_cells(folder: Path, check: str) -> Iterator[Cell]:
    starter = (folder / "starter.cu").read_text(encoding="utf-8")
    yield text_cell("Edit the next cell. Run it to save it, and then run the check.")
    yield code_cell(f"%%writefile starter.cu\n{starter}", tag="exercise")
    yield code_cell(f"!{check}", tag="check")


def shell_cells(commands: list[str], folder: Path) -> Iterator[Cell]:
    for command in commands:
        if window := re.fullmatch(r"spillway lesson (\d+)( --course ('.*'|\S+))?", command):
            yield text_cell(ABOUT_THE_WINDOW.format(number=window[1]))
        elif "--check starter.cu" in command:
            yield from exercise_cells(folder, command)
        elif not re.match(r"cd |spillway lesson \d+ .*--copy lesson\d+", command):
            yield code_cell(f"!{command}")


def console_cells(body: str, caption: str | None) -> Iterator[Cell]:
    """Running a cell replaces its output. What was recorded on a card stays, as text."""
    runs = [run.partition("\n") for run in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]]
    if caption is None:
        yield from (code_cell(f"!{command}", output) for command, _, output in runs)
    else:
        yield code_cell("\n".join(["# This needs a card.", *(f"!{run[0]}" for run in runs)]))
        yield text_cell(f"```text\n{body}```\n{caption}")


def cells_of(folder: Path) -> Iterator[Cell]:
    """`folder` holds a lesson that has been handed out."""
    parts = FENCE.split((folder / "README.md").read_text(encoding="utf-8"))
    for first in range(0, len(parts), 4):
        text, *fence = parts[first : first + 4]
        yield text_cell(with_own_links(text, folder))
        if fence and fence[0] == "sh":
            yield from shell_cells(fence[1].splitlines(), folder)
        elif fence:
            yield from console_cells(fence[1], fence[2])


def notebook_of(number: int, course_flags: list[str]) -> dict[str, Any]:
    lesson = shlex.join([str(number), *course_flags])
    with tempfile.TemporaryDirectory() as folder:
        report_of("lesson", str(number), "--copy", folder, *course_flags)
        cells = [cell for cell in cells_of(Path(folder)) if cell["source"]]
        cells.insert(1, code_cell(f"%load_ext spillway\n%lesson {lesson}", tag="set-up"))
        if not any(cell["metadata"].get("tags") == ["check"] for cell in cells):
            cells += exercise_cells(Path(folder), f"spillway lesson {lesson} --check starter.cu")
    return {
        "cells": [cell | {"id": f"cell-{index}"} for index, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def write_notebooks(numbers: list[int], output: Path, course: Path | None, force: bool) -> None:
    flags = ["--course", str(course.resolve())] if course else []
    numbers = numbers or [lesson["number"] for lesson in report_of("lesson", *flags)["lessons"]]
    files = {output / f"lesson{number}.ipynb": notebook_of(number, flags) for number in numbers}
    for file in files:
        if file.exists() and not force:
            raise BadInputError(f"'{file}' is there already. --force replaces it.")
    output.mkdir(parents=True, exist_ok=True)
    for file, notebook in files.items():
        file.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
        print(file)


def main() -> None:
    parser = argparse.ArgumentParser("python -m spillway.notebooks", description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="the lessons [all]")
    parser.add_argument("--output", type=Path, default=Path(), help="the folder [this one]")
    parser.add_argument("--course", type=Path, help="a folder of lessons [the built-in ones]")
    parser.add_argument("--force", action="store_true", help="replace notebooks that are there")
    try:
        write_notebooks(**vars(parser.parse_args()))
    except (Error, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, Error) else BadInputError.exit_code)


if __name__ == "__main__":
    main()
