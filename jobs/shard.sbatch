#!/bin/bash
# One task of the array that jobs/array.sh submits. Each requeues itself until its shard is done.
#SBATCH --job-name=relurate-shard
#SBATCH --output=relurate-%A_%a.log
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# SLURM runs a copy of this script, so ask it where the original lies.
jobs=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/shard\.sbatch.*|\1|p;T;q')
# shellcheck source=jobs/slurm.sh
. "$jobs/slurm.sh" || exit 1

(($# >= 3)) || usage "sbatch --array=0-3 jobs/shard.sbatch 4 SWEEP.yaml OUT.h5 [OPTION]..."
shard=$(shard_file "$3" "${SLURM_ARRAY_TASK_ID:?submit this with --array}")
mkdir -p -- "$(dirname -- "$shard")" || exit 1
run_until_done "$2" "$shard" --shard "$SLURM_ARRAY_TASK_ID/$1" "${@:4}"
