"""Makes a wheel that was built in the pixi environment work on other machines.

Usage: repair_wheel.py WHEEL OUTPUT_FOLDER CUDA_MAJOR

auditwheel copies the libraries that the wheel needs into it. Three things are left for this script:

- Mesa is loaded by name at run time, so auditwheel cannot see that the wheel needs it.
- auditwheel expects every machine to have some libraries that a bare one lacks, or has too old.
  They get private names first, so that it copies them too.
- NVRTC and nvcc come from NVIDIA's own wheels.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.hash import ELFHashTable

ENVIRONMENT = Path(os.environ["CONDA_PREFIX"])
PLATFORM = "manylinux_2_28_x86_64"
NOT_ON_EVERY_MACHINE = {
    "libstdc++.so.6",
    "libX11.so.6",
    "libexpat.so.1",
    "libz.so.1",
}
# For each version of CUDA: NVIDIA's wheels, and the folder in which they have NVRTC.
NVIDIA = {
    "13": (
        "cuda-toolkit[cccl,crt,cudart,nvcc,nvrtc,nvtx,nvvm,profiler]==13.0.*",
        "nvidia/cu13/lib",
    ),
    "12": ("nvidia-cuda-nvrtc-cu12==12.9.*", "nvidia/cuda_nvrtc/lib"),
}
# Dear ImGui links these for back ends that Spillway does not use. A window takes the machine's own
# libGL and libX11, and a second copy of those in the program would be mixed up with them.
LEFT_OUT = ("libSDL2-2.0.so.0", "libGL.so.1", "libvulkan.so.1")
WEAK, UNIQUE = 2, 10  # bindings of a symbol


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def private_name(library: str) -> str:
    return library.replace(".so", "-spillway.so") if library in NOT_ON_EVERY_MACHINE else library


def libraries_of(file: Path) -> dict[str, Path]:
    """Returns all that it loads from the environment, but for what the wheel leaves out."""
    found = {name: Path(path) for name, path in re.findall(r"(\S+) => (/\S+)", run("ldd", file))}
    return {
        name: path
        for name, path in found.items()
        if path.resolve().is_relative_to(ENVIRONMENT.resolve())
        and not name.startswith(("libnvrtc", "libgcc_s", *LEFT_OUT))
    }


def weaken_symbols(file: Path) -> None:
    """Makes two kinds of symbols weak.

    - Those of the libraries that are left out, so that Dear ImGui loads without them.
    - "Unique" ones, which the dynamic linker would join with those of the machine's libstdc++.
    """
    with file.open("r+b") as stream:
        table = ELFFile(stream).get_section_by_name(".dynsym")
        entries = bytearray(table.data())
        for index, symbol in enumerate(table.iter_symbols()):
            info = 24 * index + 4  # the byte whose upper half is the binding
            is_left_out = "imgui" in file.name and re.match("SDL_|(gl|vk)[A-Z]", symbol.name)
            if entries[info] >> 4 == UNIQUE or is_left_out:
                entries[info] = WEAK << 4 | entries[info] & 15
        stream.seek(table["sh_offset"])
        stream.write(entries)


def rename_cxx_versions(file: Path) -> None:
    """Keeps the wheel's libstdc++ apart from the machine's, which NumPy loads into the same process.

    The dynamic linker joins symbols that have the same name and version, so ours get other versions.
    """
    with file.open("r+b") as stream:
        elf = ELFFile(stream)
        strings = elf.get_section_by_name(".dynstr")["sh_offset"]
        edits: list[tuple[int, bytes]] = []

        def rename(name: str, name_offset: int, hash_place: int) -> None:
            if name.startswith(("GLIBCXX_", "CXXABI_")):
                private = name.lower().encode()
                edits.append((strings + name_offset, private))
                edits.append((hash_place, struct.pack("<I", ELFHashTable.elf_hash(private))))

        for section in elf.iter_sections("SHT_GNU_verdef"):
            place = section["sh_offset"]
            for version, names in section.iter_versions():
                first = next(names)
                rename(first.name, first["vda_name"], place + 8)
                place += version["vd_next"]
        for section in elf.iter_sections("SHT_GNU_verneed"):
            place = section["sh_offset"]
            for library, versions in section.iter_versions():
                entry = place + library["vn_aux"]
                for version in versions:
                    rename(version.name, version["vna_name"], entry)
                    entry += version["vna_next"]
                place += library["vn_next"]
        for place, data in edits:
            stream.seek(place)
            stream.write(data)


def use_private_libraries(file: Path, search_path: str | Path) -> None:
    run(os.environ["STRIP"], "--strip-unneeded", file)
    weaken_symbols(file)
    rename_cxx_versions(file)
    renames = [
        word
        for name in NOT_ON_EVERY_MACHINE
        for word in ("--replace-needed", name, private_name(name))
    ]
    removals = [word for name in LEFT_OUT for word in ("--remove-needed", name)]
    run("patchelf", *renames, *removals, file)
    run("patchelf", "--force-rpath", "--set-rpath", search_path, file)


def copy_licences(libraries: list[Path], folder: Path) -> None:
    files = {str(path.resolve().relative_to(ENVIRONMENT.resolve())) for path in libraries}
    for record in ENVIRONMENT.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if files.isdisjoint(package["files"]):
            continue
        place = folder / package["name"]
        place.mkdir(parents=True)
        about = f"{package['name']} {package['version']}, from conda-forge: {package['license']}\n"
        (place / "ABOUT").write_text(about)
        for text in Path(package["extracted_package_dir"]).glob("info/licenses"):
            shutil.copytree(text, place, dirs_exist_ok=True)


def prepare(root: Path, libraries: Path, cuda: str) -> None:
    """Changes the unpacked wheel in `root`, and copies all that it needs into `libraries`."""
    ours = [root / "spillway/bin/spillway", root / "spillway/_core.abi3.so"]
    mesa = ENVIRONMENT / "lib/libEGL_mesa.so.0"
    needed = {name: path for file in [*ours, mesa] for name, path in libraries_of(file).items()}
    for name, path in needed.items():
        copy = Path(shutil.copyfile(path, libraries / private_name(name)))
        use_private_libraries(copy, "$ORIGIN")
        run("patchelf", "--set-soname", copy.name, copy)

    # render/mesa.cpp looks for Mesa beside libEGL, and auditwheel puts libEGL into this folder.
    beside_egl = root / "spillway.libs"
    beside_egl.mkdir()
    shutil.copy(ENVIRONMENT / "share/glvnd/egl_vendor.d/50_mesa.json", beside_egl)
    use_private_libraries(Path(shutil.copyfile(mesa, beside_egl / mesa.name)), libraries)

    requirement, nvrtc_folder = NVIDIA[cuda]
    for file in ours:
        use_private_libraries(
            file, f"{libraries}:$ORIGIN/{os.path.relpath(root / nvrtc_folder, file.parent)}"
        )
    [metadata] = root.glob("*.dist-info/METADATA")
    copy_licences([mesa, *needed.values()], metadata.parent / "licenses/libraries")
    more = f"Requires-Dist: {requirement}\nRequires-Dist: py-rattler>=0.20\nRequires-Dist:"
    metadata.write_text(metadata.read_text("utf-8").replace("Requires-Dist:", more, 1), "utf-8")


def main() -> None:
    wheel, output, cuda = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("wheel", "unpack", wheel, "--dest", scratch)
        [root] = scratch.iterdir()
        (scratch / "libraries").mkdir()
        prepare(root, scratch / "libraries", cuda)
        run("wheel", "pack", root, "--dest-dir", scratch)
        run(
            "auditwheel",
            "repair",
            scratch / Path(wheel).name,
            "--plat",
            PLATFORM,
            "--only-plat",
            "--exclude",
            "libnvrtc.so.*",
            "--wheel-dir",
            output,
        )


if __name__ == "__main__":
    main()
