import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/python"


def output_of(example, *words):
    command = [sys.executable, EXAMPLES / example, *words]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_discharge_is_near_the_theory():
    output = output_of("discharge_curve.py", "--discharges", "0.2", "--spacing", "0.02")
    assert abs(float(re.search(r"(\S+)% from the theory", output)[1])) < 15
    assert Path("discharge_curve.png").stat().st_size > 0


def test_the_controller_absorbs_most_of_the_wave():
    fixed, steered = map(float, re.findall(r"(\S+) mm", output_of("paddle_controller.py")))
    assert steered < 0.4 * fixed


def test_the_mesh_holds_the_waters_volume():
    pytest.importorskip("pysplashsurf")
    output_of("surface_mesh.py", "--until", "0.1")
    lines = [line.split() for line in Path("water.obj").read_text().splitlines()]
    points = np.array([line[1:] for line in lines if line[0] == "v"], dtype=float)
    faces = [[int(word.split("/")[0]) - 1 for word in line[1:]] for line in lines if line[0] == "f"]
    assert np.linalg.det(points[faces]).sum() / 6 == pytest.approx(0.4 * 0.67 * 0.3, rel=0.1)


def test_the_manuals_code_runs():
    page = (EXAMPLES.parents[1] / "docs/python.md").read_text()
    Path("page.py").write_text(
        "".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    )
    assert float(output_of(Path("page.py").resolve())) == pytest.approx(0.61, abs=0.01)
