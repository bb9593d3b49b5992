#!/usr/bin/env bash
# Installs the build in the given folder, and builds against it a program written for release 0.1.0.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
cd "$scratch"

python3 "$here/write_checks.py" prefix/include/spillway checks
cmake -S "$here" -B build -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCHECKS="$scratch/checks"
cmake --build build --parallel 2
OMP_NUM_THREADS=1 build/released
