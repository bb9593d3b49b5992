"""Runs notebooks through nbclient."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from spillway.commands import report_of

CHECKOUT = Path(__file__).resolve().parents[2]
LESSONS = {int(folder.name[:2]): folder for folder in CHECKOUT.glob("tutorials/[0-9]*")}


def executed(notebook, **options):
    return NotebookClient(notebook, timeout=300, **options).execute().cells


def shown(cell, kind):
    return "".join(output.get("data", {}).get(kind, "") for output in cell.get("outputs", []))


def printed(cell):
    return "".join(output.get("text", "") for output in cell.get("outputs", []))


def tagged(cells, tag):
    [cell] = [cell for cell in cells if tag in cell.metadata.get("tags", [])]
    return cell


def generated(*words):
    command = [sys.executable, "-m", "spillway.notebooks", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_tour_shows_a_picture_a_video_a_plot_and_a_race_beside_its_line():
    cells = executed(nbformat.read(CHECKOUT / "examples/python/tour.ipynb", 4))
    assert sum(bool(shown(cell, "image/png")) for cell in cells) == 2
    assert any("image/webp" in shown(cell, "text/html") for cell in cells)
    rows = shown(cells[-2], "text/html").split("<tr")
    [load] = [k for k, row in enumerate(rows) if "tile[i] = values" in row]
    assert ">7<" in rows[load] and ">32.0<" in rows[load]
    assert re.search("race: .* at line 7, .* at line 8", rows[load + 1])


def test_a_cuda_cell_takes_arguments_and_reports_a_compilers_error_with_its_line():
    Path("seven.h").write_text("constexpr int kSeven = 7;")
    program = (
        '#include <cstdio>\n#include "seven.h"\n'
        '__global__ void k(int n) { printf("<%d>\\n", n * kSeven); }\n'
        "int main(int n, char**) { k<<<1, 1>>>(n); cudaDeviceSynchronize(); }"
    )
    sources = [
        "%load_ext spillway",
        f"%%cuda -- a b\n{program}",
        "%%cuda\nint main() {\n  wrong;\n}",
    ]
    cells = executed(new_notebook(cells=list(map(new_code_cell, sources))), allow_errors=True)
    assert shown(cells[1], "text/plain").startswith("<21>")
    assert "&lt;21&gt;" in shown(cells[1], "text/html")
    [error] = cells[2].outputs
    assert error.ename == "GpuRefusedError" and "\ncell.cu(3): error" in error.evalue


def test_every_lesson_has_a_notebook_whose_check_grades_the_exercise_cell():
    assert generated().returncode == 0

    def grade(number):
        notebook = nbformat.read(f"lesson{number}.ipynb", 4)
        nbformat.validate(notebook)
        text = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        assert text.count("](data:image/") == (LESSONS[number] / "README.md").read_text().count(
            "\n!["
        )
        assert not re.search(r"\]\((?!data:|https?:|#|lesson\d+\.ipynb)\S+\.\w+[#)]", text)
        notebook.cells = [tagged(notebook.cells, tag) for tag in ("set-up", "exercise", "check")]
        solution = (LESSONS[number] / "solution.cu").read_text()
        notebook.cells[1].source = f"%%writefile starter.cu\n{solution}"
        return printed(executed(notebook)[2])

    with ThreadPoolExecutor(2) as threads:
        for number, grade_text in zip(LESSONS, threads.map(grade, LESSONS), strict=True):
            assert "Passed." in grade_text, number


@pytest.mark.parametrize(
    "number", [n if n == 1 else pytest.param(n, marks=pytest.mark.slow) for n in sorted(LESSONS)]
)
def test_a_whole_lesson_runs_and_its_starter_fails(number):
    generated(str(number))
    cells = executed(nbformat.read(f"lesson{number}.ipynb", 4))
    assert "0 of 10" in printed(tagged(cells, "check")) and "Passed." not in printed(
        tagged(cells, "check")
    )
    for cell in cells:
        if not re.search(r"!(ncu|compute-sanitizer) ", cell.source):
            assert not re.search("not found|No such file", printed(cell)), cell.source


def test_a_students_notebook_is_not_replaced():
    Path("lesson2.ipynb").write_text("mine")
    done = generated("1", "2")
    assert done.returncode == 2 and "--force" in done.stderr
    assert Path("lesson2.ipynb").read_text() == "mine"


def test_an_instructors_lesson_becomes_a_notebook():
    number = report_of("course", "my course", "--new", "Saxpy")["lesson"]
    assert generated("--course", "my course").returncode == 0
    cells = executed(nbformat.read(f"lesson{number}.ipynb", 4))
    assert "0 of 10" in printed(tagged(cells, "check"))
