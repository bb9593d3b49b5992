"""Writes the water's surface as a mesh. It needs pysplashsurf and meshio.

In Blender, choose File > Import > Wavefront (.obj), and set Up Axis to Z.
"""

import argparse

import pysplashsurf

import spillway


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--particles", default="20k", help="try 1M on a GPU")
    parser.add_argument("--until", type=float, default=0.45, help="simulated seconds")
    options = parser.parse_args()

    sim = spillway.Simulation("dam-break-3d", particles=options.particles)
    sim.run(until=options.until)
    # The smoothing length and the size of a cube are in particle radii.
    surface, _ = pysplashsurf.reconstruction_pipeline(
        sim.positions.copy(),
        particle_radius=sim.spacing / 2,
        smoothing_length=2.0,
        cube_size=0.75,
        mesh_smoothing_iters=10,
        compute_normals=True,
    )
    surface.write_to_file("water.obj", file_format="obj")
    print(f"Saved water.obj, with {surface.ncells} triangles")


if __name__ == "__main__":
    main()
