#!/usr/bin/env bash
# Installs the build in the given folder, and uses that copy as a user would.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
cd "$scratch"
export PATH=$scratch/prefix/bin:$PATH

spillway validate dam-break-400 --steps 10
# The virtual GPU finds its compiler even if the environment is not activated.
printf '%s\n' '__global__ void k() { printf("from the device\n"); } int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }' >hello.cu
env -i PATH=/usr/bin:/bin prefix/bin/spillway exec hello.cu --backend virtual | grep 'from the device'
env -i PATH=/usr/bin:/bin prefix/bin/spillway validate dam-break-400 --steps 10 --backend virtual
PYTHONPATH=$(echo prefix/lib/python3.*/site-packages) python -c '
import spillway
assert spillway.commands.PROGRAM.samefile("prefix/bin/spillway")
assert spillway.Simulation("dam-break-400").run(steps=3).positions.shape == (400, 2)'
spillway lesson 5 --copy lesson5
cmp lesson5/starter.cu prefix/share/spillway/tutorials/05-many-blocks/starter.cu
# The links of a handed-out lesson lead into the installed manual.
for number in $(spillway lesson | awk '$1 + 0 > 0 { print $1 }'); do
  spillway lesson "$number" --copy "lesson$number" >/dev/null
  grep -oP '\]\((?!https?:)\K[^)# ]+(?=[)#])' "lesson$number/README.md" | (cd "lesson$number" && xargs ls -d >/dev/null)
done

cmake -S prefix/share/spillway/examples/find_package -B example -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror'
cmake --build example -- -d keepdepfile
example/front | tee front.txt
# The column is 0.32 m wide, and Martin and Moyce's front would be at about 1.8 times that.
grep -q 'the front is 0.6 m' front.txt
grep -q 'The next step agrees with the reference' front.txt
test -s front.vtp -a -s front.checkpoint

# The manual shows the whole example.
# shellcheck disable=SC2016
sed -n '/^```cpp$/,/^```$/{/^```/!p}' prefix/share/spillway/docs/library.md |
  diff - prefix/share/spillway/examples/find_package/main.cpp

# The public header includes nothing of CUDA.
grep -q 'spillway\.hpp' example/CMakeFiles/front.dir/main.cpp.o.d
if grep 'cuda_runtime\|vector_types\.h\|/cuda\.h' example/CMakeFiles/front.dir/main.cpp.o.d; then exit 1; fi
