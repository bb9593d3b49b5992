"""Fetches the compilers that cannot come through pip:  python -m spillway.compilers

The virtual GPU needs clang, and both clang and nvcc need a C++ compiler's libraries. They come from
conda-forge into a folder of the user's, where Spillway looks for them. It needs no root.
"""

import argparse
import asyncio
import sys

from spillway import _core

# A program on the virtual GPU is linked with fmt.
PACKAGES = ["clang-22 22.1.*", "gxx_linux-64 14.4.*", "fmt 12.*", "diffutils", "libarchive 3.8.*"]
# NVIDIA's wheels have nvcc for CUDA 13, but not for CUDA 12.
PACKAGES_FOR_CUDA = {
    "compilers-cuda13": ["cuda-nvdisasm 13.0.*"],
    "compilers-cuda12": ["cuda-nvdisasm 12.9.*", "cuda-nvcc 12.9.*", "cuda-profiler-api 12.9.*"],
}


async def fetch() -> None:
    import rattler  # only the wheel depends on it

    prefix = _core.fetched_tools_prefix()
    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES + PACKAGES_FOR_CUDA[prefix.name],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Fetching {len(records)} packages, {megabytes:.0f} MB, into {prefix}", flush=True)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())
    print("Done. 'spillway doctor' tests them.")


def main() -> None:
    argparse.ArgumentParser("python -m spillway.compilers", description=__doc__).parse_args()
    try:
        asyncio.run(fetch())
    except ModuleNotFoundError:
        sys.exit("This Spillway is not from the wheel, and its compilers were installed with it.")
    except Exception as error:  # noqa: BLE001, since rattler's errors have no common base class
        sys.exit(f"The compilers could not be fetched: {error}")


if __name__ == "__main__":
    main()
