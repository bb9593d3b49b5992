#!/usr/bin/env bash
# A dam break on 8 GPUs. Submit it with: sbatch dam-break.sh
# If the time limit ends the job, submit it again, and the run goes on from its checkpoint.
#SBATCH --job-name=dam-break
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
# Five minutes before the limit, Slurm sends SIGTERM to the ranks, and they save a checkpoint.
#SBATCH --signal=TERM@300
set -euo pipefail

# From: ./run install ~/spillway --mpi
program=${SPILLWAY_PREFIX:-$HOME/spillway}/bin/spillway-mpi
results=$PWD/dam-break  # all nodes must see this folder

start=(--particles "${PARTICLES:-200M}" --until 1.5 --every 0.1 --output "$results")
if [[ -f $results/latest.checkpoint ]]; then start=(--resume "$results"); fi

# The Open MPI from conda-forge has no MUNGE, and would print a warning about that.
export PMIX_MCA_psec=native

# If one rank is killed, --wait kills the others 3 s later. With --backend gpu, a node without a
# usable card is an error, and the run does not move to the CPU.
srun --mpi=pmix --wait=3 --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  "$program" run dam-break-3d --backend "${BACKEND:-gpu}" "${start[@]}"
