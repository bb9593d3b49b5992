import numpy as np
import pytest
from PIL import Image

import spillway
from spillway.commands import report_of


@pytest.mark.parametrize("view", ["water", "pressure"])
def test_a_picture_is_the_one_that_render_draws(backend, view):
    flags = ["--until", "0.2", "--view", view, "--size", "320x200", "--supersample", "2"]
    report_of("render", "dam-break-400", *flags, "--backend", backend, "--output", "a.png")
    sim = spillway.Simulation("dam-break-400", backend=backend).run(until=0.2)
    picture = np.asarray(sim.picture(view=view, size=(320, 200)))
    assert picture.std() > 10
    assert np.array_equal(picture, np.asarray(Image.open("a.png").convert("RGB")))


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png"])
def test_a_video_has_a_frame_for_each_time(name):
    sim = spillway.Simulation("dam-break-400")
    video = sim.video(until=0.2, fps=10, speed=0.5, size=(160, 90))
    assert sim.time == pytest.approx(0.2, abs=0.005)
    video.save(name)
    with Image.open(name) as saved:
        assert saved.n_frames == 5
    with pytest.raises(spillway.BadInputError, match="spillway render"):
        video.save("a.mp4")
