#!/usr/bin/env bash
# What ./run asks pixi for, on machines that are played by small scripts.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "${BASH_SOURCE[0]}")"/../{run,pixi.toml} "$scratch"
mkdir -p "$scratch/bin" "$scratch/.tools/pixi/bin"

program() { printf '#!/bin/sh\n%s\n' "$2" >"$scratch/$1" && chmod +x "$scratch/$1"; }
# Takes the file and the version. This pixi prints its version with its arguments, and activates nothing.
pixi_of_version() {
  program "$1" "case \$1 in --version) echo pixi $2 ;; install) echo pixi $2 \"\$@\" ;; *) echo export A=1 ;; esac"
}
program bin/cmake 'echo cmake "$@"'
pixi_of_version .tools/pixi/bin/pixi 0.69.0

# Takes the text that `./run build` must print, and then its environment variables.
expect() {
  local output
  output=$(env -i PATH="$scratch/bin:/usr/bin:/bin" CONDA_PREFIX=/none "${@:2}" "$scratch/run" build 2>&1 || true)
  if [[ $output != *"$1"* ]]; then echo "Expected '$1' in: $output"; exit 1; fi
}

program bin/nvidia-smi 'echo "NVIDIA-SMI has failed"; exit 9'
for version in 0.9.1 0.58.0; do pixi_of_version bin/pixi $version; expect "pixi 0.69.0 install"; done
for version in 0.59.0 0.100.0 1.0.0; do pixi_of_version bin/pixi $version; expect "pixi $version install"; done
touch "$scratch/pixi.lock"
expect "pixi 1.0.0 install"
program bin/pixi 'case $* in --version) echo pixi 0.59.0 ;; *) echo "cannot read pixi.lock"; exit 1 ;; esac'
expect "pixi 0.69.0 install"
expect "--environment default --skip libcublas"
expect "--build $scratch/build "

for cards in '535.183.01, 8.0' '570.86.10, 12.0' '580.65.06, 6.1' '580.65.06, 9.0\n580.65.06, 7.0'; do
  program bin/nvidia-smi "printf '$cards\n'"
  expect "--environment cuda12"
  expect "--build $scratch/build-cuda12 "
  expect "--build $scratch/build " SPILLWAY_CUDA=13
done
for cards in '580.65.06, 7.5' '590.44, 12.0' '580.65.06, [N/A]'; do
  program bin/nvidia-smi "printf '$cards\n'"
  expect "--build $scratch/build "
  expect "--build $scratch/build-cuda12 " SPILLWAY_CUDA=12
done
expect "takes 12 or 13" SPILLWAY_CUDA=11

# Takes the arguments of `./run sanitize`, and prints the commands that it ran.
sanitize() { env -i PATH="$scratch/bin:/usr/bin:/bin" CONDA_PREFIX=/none "$scratch/run" sanitize "$@" 2>/dev/null; }
program bin/ctest 'echo ctest "$@"'
for setarch in 'shift; exec "$@"' 'exit 1'; do
  program bin/setarch "$setarch"
  [[ $(sanitize) == *"--build --preset asan"*"ctest --preset asan"*"--build --preset tsan"*"ctest --preset tsan" ]] ||
    { echo "Both sanitizers must run, with a setarch that does: $setarch"; exit 1; }
done
program bin/ctest 'case $* in *asan) exit 8 ;; esac'
if sanitize >/dev/null; then echo "A finding of the first sanitizer must fail the run."; exit 1; fi
sanitize tsan >/dev/null
