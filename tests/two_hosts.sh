#!/usr/bin/env bash
# Runs spillway-mpi between two network namespaces, and compares the result with that of one process.
# To Open MPI they are two hosts, so the messages go through TCP. It needs root, and iproute2.
#
# Usage: two_hosts.sh BUILD_FOLDER MPI_FOLDER
set -euo pipefail
build=$(realpath "$1")
mpi=$(realpath "$2")
scratch=$(mktemp -d)
hosts=("spillway-a-$$" "spillway-b-$$")
trap 'rm -rf "$scratch"; ip netns delete "${hosts[0]}"; ip netns delete "${hosts[1]}"' EXIT

for host in "${hosts[@]}"; do ip netns add "$host"; done
ip link add cable netns "${hosts[0]}" type veth peer name cable netns "${hosts[1]}"
for k in 0 1; do
  ip -n "${hosts[k]}" address add "192.0.2.$((k + 1))/24" dev cable
  ip -n "${hosts[k]}" link set cable up
  ip -n "${hosts[k]}" link set lo up
done

# mpirun calls this in place of ssh.
cat >"$scratch/enter" <<'END'
#!/usr/bin/env bash
exec ip netns exec "$1" unshare --uts bash -c "hostname $1; ${*:2}"
END
chmod +x "$scratch/enter"

run=(run spillway --particles 20k --steps 300 --backend cpu --validate --json)
"$build/spillway" "${run[@]}" >"$scratch/one.json"
"$scratch/enter" "${hosts[0]}" "$mpi/bin/mpirun" --allow-run-as-root --prefix "$mpi" --bind-to none \
  --host "${hosts[0]}:1,${hosts[1]}:2" --prtemca plm_ssh_agent "$scratch/enter" --mca pml ob1 --mca btl self,sm,tcp \
  -x OMP_NUM_THREADS=1 "$build/spillway-mpi" "${run[@]}" --output "$scratch/out" >"$scratch/many.json"

python3 - "$scratch" "$(ip netns exec "${hosts[1]}" cat /sys/class/net/cable/statistics/rx_bytes)" <<'END'
import json
import sys

one, many = (json.load(open(f"{sys.argv[1]}/{name}.json")) for name in ("one", "many"))
first, second, _ = many["rank_loads"]
difference = abs(many["energy"] / one["energy"] - 1)
print(f"{sys.argv[2]} bytes went from {first['host']} to {second['host']}.")
print(f"The energy differs from that of one process by {difference:.1e}.")
assert first["host"] != second["host"] and int(sys.argv[2]) > 300 * first["halo_bytes_per_step"]
assert many["passed"] and many["particles_in_tank"] == one["particles_in_tank"] and difference < 1e-3
END
