#!/usr/bin/env bash
# Installs the build in the given folder, and uses that copy as a user would.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
cd "$scratch"
export PATH=$scratch/prefix/bin:$PATH

spillway validate dam-break-400 --steps 10
spillway lesson 5 --copy lesson5
cmp lesson5/starter.cu prefix/share/spillway/tutorials/05-many-blocks/starter.cu

cmake -S prefix/share/spillway/examples/find_package -B example -DCMAKE_PREFIX_PATH="$scratch/prefix"
cmake --build example
example/front | tee front.txt
# The column is 0.32 m wide, and Martin and Moyce's front would be at about 1.8 times that.
grep -q 'the front is 0.6 m' front.txt
