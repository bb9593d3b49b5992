#!/usr/bin/env bash
# What `./run lint` does, once the tools are on the path and build/apart/ is configured.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

sources() { find app examples kernels render sim tests tutorials -type f \( "$@" \) | sort; }
mapfile -t code < <(sources -name '*.cpp' -o -name '*.hpp' -o -name '*.h' -o -name '*.cu' -o -name '*.cuh')

if [[ ${1:-} == --fix ]]; then clang-format -i "${code[@]}"; fi
echo "clang-format"
clang-format --dry-run --Werror "${code[@]}"

echo "ruff"
ruff check --no-cache tests tutorials
ruff format --no-cache --check --line-length 100 tests tutorials/*.py

echo "mypy"
mypy --strict --cache-dir build/lint/mypy tutorials/*.py

echo "shellcheck"
shellcheck run .ci/run cmake/*.sh docs/*.sh tests/*.sh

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
    *) echo "$file" ;;
  esac
done | xargs -P "$(nproc)" -I WORDS bash -c 'clang-tidy --quiet WORDS -- "$@"' - "${lessons[@]}"

echo "clang-tidy: host code"
# Parsing the same headers for every file would take most of the time, so clang precompiles them.
# That needs the same language options everywhere.
sed -E 's/ -(pthread|[Ofm][^ ]*)//g' build/apart/compile_commands.json \
  >build/lint/compile_commands.json
printf '#include <%s>\n' algorithm filesystem future map regex thread fmt/ranges.h glm/glm.hpp \
  gtest/gtest.h nlohmann/json.hpp >build/lint/common.hpp
clang-22 "${headers[@]}" -std=c++20 -isystem "$CONDA_PREFIX/include" -DNDEBUG -DFMT_SHARED \
  -fpch-instantiate-templates -x c++-header build/lint/common.hpp -o build/lint/common.pch
headers+=(-include-pch "$PWD/build/lint/common.pch")
sources -name '*.cpp' | xargs -P "$(nproc)" -n 1 clang-tidy --quiet -p build/lint "${headers[@]/#/--extra-arg=}"
