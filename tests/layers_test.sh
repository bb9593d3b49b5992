#!/usr/bin/env bash
# The lint's check of the layers, on a small checkout with one planted line at a time.
# Takes the Python interpreter.
set -euo pipefail
python=$1
check=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../cmake/check_layers.py")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
for header in app/cli/a.hpp base/a.hpp device/inspect/a.hpp device/runtime/a.hpp kernels/picture.h \
  kernels/world.h sim/gpu/a.hpp sim/scene/a.hpp sim/solver.hpp tests/a.hpp; do
  install -D /dev/null $header
done

# Takes a file, its second line, and the start of the report on it. With no report, the check must pass.
expect() {
  local output status=0
  install -D <(printf '// The first line.\n%s\n' "$2") "$1"
  output=$("$python" "$check" .) || status=$?
  rm "$1"
  if [[ $status != $(($# == 3)) || $output != "${3:+$1:$3}"* ]]; then
    echo "With '$2' in $1, expected '${3:-}', but the check ended with $status: $output"
    exit 1
  fi
}

expect sim/cpu/b.cpp '#include "sim/solver.hpp"'
expect sim/scene/b.cpp '#include "sim/solver.hpp"' '2: sim/scene/ must not include sim/solver.hpp'
expect sim/cpu/b.cpp '#include "../gpu/a.hpp"' '2: sim/cpu/ must not'
expect base/b.cpp '#include <sim/solver.hpp>' '2: base/ must not'
expect device/runtime/b.cpp '#include "device/inspect/a.hpp"' '2: device/runtime/ must not'
expect tutorials/grader/b.cpp '#include "sim/scene/a.hpp"' '2: tutorials/grader/ must not'
expect app/panels/lab/b.cpp '#include "app/cli/a.hpp"' '2: app/panels/ must not'
expect app/cli/b.cpp '#include "tests/a.hpp"' '2: app/cli/ must not'
expect app/new/b.cpp '' '1: this file is in no layer'

for line in '#include <cuda_runtime_api.h>' '#include "kernels/world.h"' '#include "device/runtime/a.hpp"'; do
  expect sim/gpu/b.cpp "$line"
  expect sim/measure/b.cpp "$line" '2: sim/measure/ must not'
  expect sim/b.cpp "$line" '2: sim/ must not'
done
expect sim/b.cpp '#include "kernels/picture.h"'
expect sim/make_solver.cpp '#include "sim/gpu/a.hpp"'

expect device/runtime/b.cpp 'cudaFree(p);'
expect sim/gpu/b.cpp 'cudaFree(p);' '2: only device/runtime/ may use cudaFree'
expect sim/gpu/b.cu 'kernel<<<1, 1>>>();' '2: only device/runtime/ may use <<<'
expect sim/gpu/b.cpp "f('\"', 1'000, cudaFree(p), \"\");" '2: only device/runtime/'
expect sim/gpu/b.cpp 'print("Call cudaFree(p).");  // not cudaFree(q)'
expect compat/kernels/b.cu 'cudaFree(p);'
