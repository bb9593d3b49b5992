#!/usr/bin/env bash
# What `./run lint` does, once the tools are on the path.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# compat/kernels/ holds the kernels of an old release, which are kept as they were.
sources() {
  find app base compat device examples kernels python render sim tests tutorials -type f \
    -not -path 'compat/kernels/*' \( "$@" \) | sort
}
mapfile -t code < <(sources -regex '.*\.\(cpp\|cc\|hpp\|h\|cu\|cuh\)')

if [[ ${1:-} == --fix ]]; then clang-format -i "${code[@]}"; fi
echo "clang-format"
clang-format --dry-run --Werror "${code[@]}"

# clang-tidy's own check for this cannot work on files that are joined, as they are below.
echo "repeated includes"
awk '/^#include/ && seen[FILENAME, $2]++ { print FILENAME ":" FNR ": " $2 " again"; found = 1 }
  END { exit found }' "${code[@]}"

echo "layers"
python cmake/check_layers.py .

echo "ruff"
python_folders=(cmake docs/*.py examples packaging python tests tutorials/*.py)
ruff check --no-cache "${python_folders[@]}"
ruff format --no-cache --check "${python_folders[@]}"

echo "mypy"
# That environment has the packages which the examples and the notebooks import.
"$PIXI_EXE" install --quiet --environment notebooks
mypy --cache-dir build/lint/mypy --python-executable .pixi/envs/notebooks/bin/python python/spillway \
  cmake/*.py docs/*.py examples/python/*.py packaging/*.py tests/*.py tests/compat/*.py tutorials/*.py

echo "shellcheck"
shellcheck run .ci/run cmake/*.sh docs/*.sh examples/gradescope/* examples/slurm/* tests/*.sh tests/*/*.sh

# clang-tidy is given the headers of the compiler that builds the project, and of its CUDA.
headers=(--sysroot="$("$CXX" -print-sysroot)"
  --gcc-install-dir="$(dirname "$("$CXX" -print-libgcc-file-name)")")
cuda=$CONDA_PREFIX/targets/x86_64-linux

# Clang's CUDA prelude includes one header of cuRAND, which nothing here uses.
mkdir -p build/lint
touch build/lint/curand_mtgp32_kernel.h

echo "clang-tidy: device code"
device=("${headers[@]}" -x cuda -I. --cuda-gpu-arch=sm_90 --cuda-path="$cuda" -nocudalib
  -Xclang -target-sdk-version=13.0 -isystem "$cuda/include/cccl" -isystem build/lint
  -Wall -Wextra -Wno-unknown-cuda-version --cuda-device-only)
sources -name '*.cu' -not -path 'tutorials/*' |
  xargs -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- "${device[@]}" -std=c++20

echo "clang-tidy: lessons"
# They are C++17, as plain nvcc is. A check is compiled after an answer, here the solution.
lessons=("${device[@]}" -std=c++17 -Itutorials/common)
for file in tutorials/*/*.cu; do
  case $file in
    */solution.cu) ;;
    */check.cu) echo "$file --extra-arg=-include${file%/*}/solution.cu" ;;
    */hidden_check.cu) echo "$file" "--extra-arg=-include${file%/*}/"{solution,check}.cu ;;
    *) echo "$file" ;;
  esac
done | xargs -P "$(nproc)" -I WORDS bash -c 'clang-tidy --quiet WORDS -- "$@"' - "${lessons[@]}"

"$PIXI_EXE" install --quiet --environment mpi  # for mpi.h
# Parsing the same headers again and again would take most of the time, so they are precompiled.
# -Isim is for the examples, which include <spillway.hpp>.
host=("${headers[@]}" -std=c++20 -I. -Isim -isystem "$CONDA_PREFIX/include" -isystem "$cuda/include"
  -idirafter .pixi/envs/mpi/include -DOMPI_SKIP_MPICXX
  -isystem "$(python -m nanobind --include_dir)" -isystem "$CONDA_PREFIX"/include/python3.*
  -DNDEBUG -DFMT_SHARED '-DSPILLWAY_VERSION=""' '-DSPILLWAY_MESA_VENDOR_DIR=""'
  -DSPILLWAY_LOOPS=kSse2Loops -Wall -Wextra -Wpedantic -Wshadow -Werror)
printf '#include <%s>\n' algorithm chrono filesystem future map ranges regex thread fmt/ranges.h \
  CLI/CLI.hpp glm/glm.hpp gtest/gtest.h nlohmann/json.hpp >build/lint/common.hpp
clang-22 "${host[@]}" -fpch-instantiate-templates -x c++-header build/lint/common.hpp -o build/lint/common.pch
host+=(-include-pch build/lint/common.pch)

# Joined files can hide a missing #include, so this compiles each file alone. A .cpp file includes
# its own header first, which checks that header too. It cannot notice that a file lacks one of the
# precompiled headers, or one that those include, as most of the standard library's are.
if [[ ${1:-} == --includes ]]; then
  echo "clang: each host file alone"
  for file in "${code[@]}"; do
    if [[ $file == *.cpp || ($file == *.hpp && ! -f ${file%.hpp}.cpp) ]]; then echo "$file"; fi
  done | xargs -P "$(nproc)" -n 8 clang-22 -fsyntax-only "${host[@]}"
fi

echo "clang-tidy: host code"
# It spends seconds on the headers even so, and gets a folder's files end to end. If it finds
# something, it gets them again one by one, for the right names and lines.
tidy_folder() {
  local folder=$1 whole=build/lint/${1//\//-}.cpp
  shift
  cat "$folder"/*.cpp >"$whole"
  clang-tidy --quiet --checks=-readability-duplicate-include "$whole" -- "$@" >"$whole.log" 2>&1 && return
  clang-tidy --quiet "$folder"/*.cpp -- "$@" && cat "$whole.log"
  return 1
}
export -f tidy_folder
sources -name '*.cpp' | xargs dirname | sort -u |
  xargs -P "$(nproc)" -I FOLDER bash -c 'tidy_folder "$@"' - FOLDER "${host[@]}"
