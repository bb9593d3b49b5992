import gc

import numpy as np
import pytest

import spillway


def assert_same_water(sim, to_numpy):
    device = sim.device
    order = np.argsort(to_numpy(device.ids))
    assert not np.array_equal(order, sim.ids)
    assert to_numpy(device.positions)[order] + device.origin == pytest.approx(sim.positions)
    assert np.array_equal(to_numpy(device.velocities)[order], sim.velocities)


def test_views_of_zero_copy_memory_follow_the_water_and_outlive_it():
    sim = spillway.Simulation("dam-break-400", backend="virtual", memory="zero-copy", rung="grid")
    view = np.from_dlpack(sim.device.positions)
    at_start = view.copy()
    assert_same_water(sim.run(steps=2), np.from_dlpack)
    assert not np.array_equal(view, at_start)
    at_end = view.copy()
    del sim
    gc.collect()
    assert np.array_equal(view, at_end)


def test_the_cpu_has_no_device_arrays():
    with pytest.raises(spillway.NoGpuError, match="NumPy arrays"):
        _ = spillway.Simulation("dam-break-400", backend="cpu").device


@pytest.mark.parametrize("scene", ["dam-break-3d", "double-dam-2d"])
def test_pytorch_and_cupy_read_the_kernels_arrays_with_no_copy(gpu, scene):
    torch = pytest.importorskip("torch")
    cupy = pytest.importorskip("cupy")
    sim = spillway.Simulation(scene, particles="50k").run(steps=20)
    tensor = torch.from_dlpack(sim.device.positions)
    assert tensor.is_cuda
    assert tensor.data_ptr() == cupy.from_dlpack(sim.device.positions).data.ptr
    before = tensor.clone()
    assert_same_water(sim.run(steps=20), lambda array: torch.from_dlpack(array).cpu().numpy())
    assert not torch.equal(tensor, before)

    last = tensor.clone()
    sim.configure(memory="zero-copy")
    assert_same_water(sim, np.from_dlpack)
    del sim
    gc.collect()
    spillway.Simulation(scene, particles="50k").run(steps=5)
    assert torch.equal(tensor, last)


@pytest.mark.parametrize("device", ["virtual", "gpu"])
def test_settings_change_between_steps_and_a_refused_launch_loses_nothing(request, device):
    if device == "gpu":
        request.getfixturevalue("gpu")
    sim = spillway.Simulation("dam-break-400", backend=device, block_size=64).run(steps=1)
    sim.configure(block_size=2048)
    with pytest.raises(spillway.GpuRefusedError):
        sim.run(steps=1)
    sim.configure(block_size=96)
    assert sim.run(steps=1).step == 2
    assert "--block-size 96" in sim.flags
    on_cpu = spillway.Simulation("dam-break-400", backend="cpu").run(steps=2)
    assert sim.velocities == pytest.approx(on_cpu.velocities, abs=1e-5)
