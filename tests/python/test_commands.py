import ast
import subprocess
import sys
from pathlib import Path

import pytest

import spillway


def test_the_stub_has_the_names_of_the_extension_module():
    def declared(node):
        kinds = (ast.FunctionDef, ast.ClassDef)
        return {item.name for item in node.body if isinstance(item, kinds)} - {"__init__"}

    def public(thing):
        return {name for name in dir(thing) if not name.startswith("_")}

    stub = ast.parse(Path(spillway.__file__).with_name("_core.pyi").read_text())
    assert declared(stub) | {"VERSION"} == public(spillway._core)
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            assert declared(node) == public(getattr(spillway._core, node.name))


def test_occupancy():
    assert spillway.occupancy(block_size=400, registers=128, arch="sm_90")["blocks_per_sm"] == 1
    assert spillway.occupancy(block_size=400, registers=129, arch="sm_90")["blocks_per_sm"] == 0
    with pytest.raises(spillway.BadInputError, match="sm_99"):
        spillway.occupancy(block_size=400, registers=128, arch="sm_99")


def test_inspect_takes_a_file_or_a_scene():
    Path("a.cu").write_text("__global__ void fill(float* a) { a[threadIdx.x] = 1; }")
    [kernel] = spillway.inspect("a.cu", block_size=64)["kernels"]
    assert kernel["name"].startswith("fill") and kernel["block_size"] == 64
    assert spillway.inspect("dam-break-400", neighbor_batch=32)["predicted_refusal"]


def test_sweep_gives_a_row_for_each_combination():
    rows = spillway.sweep("dam-break-400", backend="virtual", steps=2, block_size=[64, 2048])
    assert [(row["block_size"], row["status"]) for row in rows] == [(64, "ok"), (2048, "refused")]


def test_a_failed_lesson_is_a_result_and_a_missing_file_is_an_error():
    subprocess.run(
        [sys.executable, "-m", "spillway", "lesson", "5", "--copy", ".", "--solution"], check=True
    )
    starter = spillway.check(5)
    assert not starter["passed"] and starter["hint"]
    assert spillway.check(5, "solution.cu")["points"] == 10
    with pytest.raises(spillway.BadInputError, match="none.cu"):
        spillway.check(5, "none.cu")


def test_the_shell_has_an_nvcc_that_links():
    Path("a.cu").write_text("int main() { return 7; }")
    shell = [sys.executable, "-m", "spillway.shell", "-c", "nvcc a.cu && ./a.out"]
    assert subprocess.run(shell, check=False).returncode == 7


def test_the_command_keeps_the_programs_exit_code():
    done = subprocess.run(
        [sys.executable, "-m", "spillway", "run", "none"], capture_output=True, check=False
    )
    assert done.returncode == 2 and b"no file or built-in scene" in done.stderr
