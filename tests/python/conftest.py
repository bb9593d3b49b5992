import os

import pytest

import spillway


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def gpu():
    try:
        spillway.Simulation("dam-break-400", backend="gpu")
    except spillway.NoGpuError as error:
        if os.environ.get("SPILLWAY_REQUIRE_GPU") == "1":
            raise
        pytest.skip(str(error))


@pytest.fixture(params=["cpu", "gpu"])
def backend(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param


@pytest.fixture
def pool():
    """Still water with a crate in it, and a paddle at its right end."""
    return {
        "spacing": 0.025,
        "tank": {"min": [10, 0], "max": [11.5, 0.6]},
        "fluid": [{"min": [10, 0], "max": [11, 0.3]}],
        "obstacle": [
            {"name": "paddle", "min": [11, 0], "max": [11.2, 0.6], "motion": {"offset": [0, 0]}}
        ],
        "body": [{"name": "crate", "min": [10.3, 0.2], "max": [10.65, 0.4], "density": 500}],
        "probe": [{"name": "floor", "type": "pressure", "position": [10.15, 0.1]}],
    }
