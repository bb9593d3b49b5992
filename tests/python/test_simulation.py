import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas
import pytest

import spillway
from spillway.commands import exit_code_and_report, report_of


def test_gives_the_water_that_the_program_gives(backend):
    sim = spillway.Simulation("dam-break-400", backend=backend).run(until=0.2)
    report = report_of("run", "dam-break-400", "--until", "0.2", "--backend", backend)
    assert (sim.step, sim.time) == (report["steps"], report["simulated_seconds"])
    assert sim.positions.shape == sim.velocities.shape == (400, 2)
    assert sim.positions.mean(axis=0) == pytest.approx(report["centre_of_mass"], abs=1e-7)
    assert np.linalg.norm(sim.velocities, axis=1).max() == pytest.approx(report["top_speed"])
    assert sim.run(steps=5).step == report["steps"] + 5


def test_still_water_has_the_scenes_coordinates_and_its_hydrostatic_pressure():
    box = {"min": [5, 6, 7], "max": [5.4, 6.5, 7.6]}
    sim = spillway.Simulation({"spacing": 0.1, "tank": box, "fluid": [box]})
    assert sim.positions.min(axis=0) == pytest.approx([5.05, 6.05, 7.05])
    assert sim.positions.max(axis=0) == pytest.approx([5.35, 6.45, 7.55])
    assert sim.pressures == pytest.approx(9810 * (7.6 - sim.positions[:, 2]), rel=1e-4)
    assert list(sim.ids) == list(range(120))


@pytest.mark.filterwarnings("ignore:.*too thin")
def test_a_file_a_dict_and_changes_agree():
    Path("wedge.obj").write_text(
        "v 0.6 0 0\nv 0.9 0 0\nv 0.6 0.3 0\nv 0.6 0 0.3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    )
    Path("a.toml").write_text(
        "spacing = 0.05\ntank = {min = [0, 0, 0], max = [1, 0.3, 0.4]}\n"
        "fluid = [{min = [0, 0, 0], max = [1, 0.3, 0.1]}]\n"
        'obstacle = [{shape = "mesh", file = "wedge.obj", name = "é\\"😀"}]'
    )
    scene = {
        "spacing": np.float64(0.05),
        "tank": {"min": np.zeros(3), "max": (1, 0.3, 0.4)},
        "fluid": [{"min": [0, 0, 0], "max": [1, 0.3, 0.2]}],
        "obstacle": [{"shape": "mesh", "file": Path("wedge.obj"), "name": 'é"😀'}],
    }
    changed = spillway.Simulation(Path("a.toml"), changes={"fluid.max.2": np.float32(0.2)})
    assert 400 < len(changed.ids) < 480
    assert np.array_equal(spillway.Simulation(scene).positions, changed.positions)
    assert spillway.validate(scene, steps=3)["fluid_particles"] == len(changed.ids)


@pytest.mark.filterwarnings("ignore:.*too thin")
def test_particles_that_are_not_in_the_tank_are_left_out():
    sim = spillway.Simulation("sharp-weir", spacing=0.03).run(until=0.3)
    report = report_of("run", "sharp-weir", "--spacing", "0.03", "--until", "0.3")
    assert len(sim.positions) == report["particles_in_tank"] < report["fluid_particles"]


def test_arrays_keep_their_values_and_outlive_the_simulation():
    sim = spillway.Simulation("dam-break-400")
    positions = sim.positions
    before = positions.copy()
    assert not np.array_equal(sim.run(steps=20).positions, before)
    del sim
    gc.collect()
    spillway.Simulation("dam-break-400").run(steps=50).positions.sum()
    assert np.array_equal(positions, before)
    with pytest.raises(ValueError, match="read-only"):
        positions[0] = 0


def test_probes_and_bodies_have_the_programs_rows(pool):
    Path("pool.toml").write_text(spillway.options.toml_of(pool))
    report_of("run", "pool.toml", "--until", "0.1", "--probe-every", "0.01", "--output", "out")
    sim = spillway.Simulation(pool).run(until=0.043, probe_every=0.01).run(0.1, probe_every=0.01)
    for ours, file in ((sim.probes, "probes.csv"), (sim.body_motion, "bodies.csv")):
        theirs = pandas.read_csv(f"out/{file}", dtype=float)
        assert len(theirs) == 11
        pandas.testing.assert_frame_equal(pandas.DataFrame(ours), theirs, atol=1e-6)
    assert sim.read_probes()["floor_Pa"] == sim.probes["floor_Pa"][-1]


def test_a_push_has_the_units_and_signs_of_a_scene_file(pool, backend):
    pool["tank"]["max"][1] = 1.5
    pool["body"][0] |= {"min": [10.3, 1], "max": [10.65, 1.2]}
    sim = spillway.Simulation(pool, backend=backend)
    sim.push("crate", velocity=[0.5, 0])
    sim.push("crate", angular_velocity=90)
    crate = sim.run(until=0.1).bodies["crate"]
    t = sim.time
    assert crate.position == pytest.approx([10.475 + 0.5 * t, 1.1 - 9.81 * t * t / 2], abs=1e-4)
    assert crate.rotation == pytest.approx(90 * t, rel=1e-3)


def test_a_steered_paddle_goes_to_its_aim_and_resumes_to_the_same_bits(pool, backend):
    sim = spillway.Simulation(pool, backend=backend).run(until=0.02)
    sim.steer("paddle", [-0.1, 0], response_time=0.1)
    sim.run(until=0.15).save("a.checkpoint")
    resumed = spillway.Simulation(pool, backend=backend, resume="a.checkpoint")
    assert np.array_equal(resumed.run(until=0.8).positions, sim.run(until=0.8).positions)
    assert sim.positions[:, 0].max() == pytest.approx(10.9 - 0.0125, abs=0.0125)

    Path("pool.toml").write_text(spillway.options.toml_of(pool))
    words = ["pool.toml", "--resume", "a.checkpoint", "--until", "0.8", "--backend", backend]
    assert report_of("run", *words)["bodies"][0]["position"] == list(sim.bodies["crate"].position)


def test_gravity_and_viscosity_change_between_steps(backend):
    tank = {"min": [0, 0], "max": [1, 1]}
    drop = {"min": [0.4, 0.4], "max": [0.6, 0.6]}
    sim = spillway.Simulation({"spacing": 0.02, "tank": tank, "fluid": [drop]}, backend=backend)
    sim.gravity = [3, 0]
    sim.kinematic_viscosity = 1e-3
    assert (sim.gravity, sim.kinematic_viscosity) == ((3, 0), 1e-3)
    assert sim.run(until=0.1).velocities.mean(axis=0) == pytest.approx([3 * sim.time, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("words", "options", "kind"),
    [
        (["dam-brake-400"], {}, spillway.BadInputError),
        (["drop", "--memory", "fast"], {"memory": "fast"}, spillway.BadInputError),
        (["drop", "--set", "spacing=-1"], {"changes": {"spacing": -1}}, spillway.BadInputError),
        (["drop", "--resume", "none"], {"resume": "none"}, spillway.BadInputError),
        (
            ["dam-break-400", "--set", "physics.sound_speed=0.3"],
            {"changes": {"physics.sound_speed": 0.3}},
            spillway.DivergedError,
        ),
        (
            ["dam-break-400", "--backend", "virtual", "--block-size", "2048"],
            {"backend": "virtual", "block_size": 2048},
            spillway.GpuRefusedError,
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::spillway.SceneWarning")
def test_errors_are_those_of_the_program(words, options, kind):
    exit_code, report = exit_code_and_report("run", *words)
    with pytest.raises(kind) as raised:
        spillway.Simulation(words[0], **options).run(until=1)
    assert (raised.value.exit_code, str(raised.value)) == (exit_code, report["error"]["message"])
    assert raised.value.fixes == [fix["flag"] for fix in report["error"].get("fixes", [])]
    assert pickle.loads(pickle.dumps(raised.value)).report == raised.value.report


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda sim: sim.run(), "Say how far"),
        (lambda sim: sim.run(float("nan")), "must be a number"),
        (lambda sim: sim.run(1, probe_every=0), "positive time"),
        (lambda sim: sim.push("crat", [0, 0]), "Did you mean 'crate'"),
        (lambda sim: sim.push("crate", [0, 0, 0]), "takes 2 finite numbers"),
        (lambda sim: sim.steer("paddle", [float("nan"), 0]), "takes 2 finite numbers"),
        (lambda sim: sim.steer("paddle", [0, 0], response_time=0), "response time"),
        (lambda sim: sim.configure(blocksize=64), "not a GPU setting"),
        (lambda sim: setattr(sim, "kinematic_viscosity", -1), "from 0 to 1000"),
        (lambda sim: sim.save("no/such/folder/a"), "no/such/folder"),
        (lambda sim: sim.picture(view="sped"), "Did you mean 'speed'"),
        (lambda sim: sim.picture(size=(0, 100)), "16 to 4096"),
        (lambda sim: sim.video(until=0), "needs an end"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(pool, mistake, message):
    sim = spillway.Simulation(pool, backend="cpu")
    with pytest.raises(spillway.BadInputError, match=message):
        mistake(sim)
    untouched = spillway.Simulation(pool, backend="cpu")
    assert np.array_equal(sim.run(steps=3).positions, untouched.run(steps=3).positions)


def test_a_misleading_scene_gives_a_warning(pool):
    with pytest.warns(spillway.SceneWarning, match="too small for spacing"):
        spillway.Simulation(pool, changes={"body.crate.max": [10.35, 0.25]})


def test_other_threads_run_and_ctrl_c_leaves_the_state_whole(backend):
    sim = spillway.Simulation("dam-break-400", backend=backend)

    def interrupt():
        while sim.step < 100:
            pass
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        sim.run(until=1e6)
    uninterrupted = spillway.Simulation("dam-break-400", backend=backend).run(steps=sim.step + 10)
    assert np.array_equal(sim.run(steps=10).positions, uninterrupted.positions)


def test_a_step_releases_the_gil():
    sim = spillway.Simulation("dam-break-3d", particles="20k", backend="cpu")
    runner = threading.Thread(target=sim._solver.advance, args=(30, 1e9))
    runner.start()
    turns = 0
    while runner.is_alive():
        runner.join(timeout=1e-4)
        turns += 1
    assert turns > 20


def test_python_exits_cleanly_while_a_daemon_thread_simulates():
    script = """
import atexit, threading
atexit.register(lambda: print(sim.step > 0))
import spillway
sim = spillway.Simulation("dam-break-400")
threading.Thread(target=sim.run, args=[1e6], daemon=True).start()
while sim.step < 500: pass
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True, timeout=120
    )
    assert done.stdout == b"True\n"


def test_a_dict_among_the_changes_keeps_the_other_keys_of_its_table():
    sim = spillway.Simulation("poiseuille", changes={"physics": {"density": 500}})
    assert sim.kinematic_viscosity == spillway.Simulation("poiseuille").kinematic_viscosity > 0
    assert sim.densities == pytest.approx(500, rel=0.01)


def front_of(height):
    changes = {"fluid.max.1": height}
    sim = spillway.Simulation("dam-break-400", particles=3000, backend="cpu", changes=changes)
    return sim.run(steps=20).positions[:, 0].max()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_simulates_after_its_parent_has():
    expected = front_of(0.3)
    with multiprocessing.get_context("fork").Pool(1) as workers:
        assert workers.apply_async(front_of, [0.3]).get(timeout=120) == expected
