#!/usr/bin/env bash
# Repeats the GPU measurements in performance.md. Takes about three minutes on an H100.
#   docs/measure.sh [PROGRAM]
set -euo pipefail
program=${1:-build/spillway}

show() {
  echo "\$ spillway $*"
  "$program" "$@"
  echo
}

echo "## Against the peer"
show run dam-break-3d --until 1.0 --validate

echo "## Size"
for spacing in 0.0085 0.0045 0.0028 0.00175; do
  show bench dam-break-3d --spacing "$spacing" --until 0.1
done

echo "## The ladder"
for rung in all_pairs tiles; do
  show run dam-break-3d --rung "$rung" --allow-long-kernels --steps 1
done
for rung in grid grid_tiles list packed; do
  show bench dam-break-3d --rung "$rung" --until 0.1
done

echo "## Occupancy"
show sweep dam-break-3d --max-registers 32,48,64,80,none --repeats 3 --timed-steps 10

echo "## 400 particles"
show bench dam-break-400 --until 2

echo "## Where the data lives"
for scene in dam-break-400 dam-break-3d; do
  show sweep "$scene" --memory global,texture,zero-copy,zero-copy-output --repeats 3 --timed-steps 10
done

echo "## Memory"
show run dam-break-3d --particles 150M --steps 5

echo "## Drawing"
frames=$(mktemp -d)
trap 'rm -r "$frames"' EXIT
for view in speed water; do
  show render drop --particles 4M --size 1920x1080 --camera 26,26,1.3 --steps 40 --speed 0.008 \
    --view "$view" --output "$frames/$view"
done
