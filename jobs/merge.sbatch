#!/bin/bash
# Joins the shards of jobs/array.sh, and keeps them.
#SBATCH --job-name=relurate-merge
#SBATCH --output=relurate-%j.log
#SBATCH --ntasks=1
#SBATCH --time=01:00:00

# SLURM runs a copy of this script, so ask it where the original lies.
jobs=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/merge\.sbatch.*|\1|p;T;q')
# shellcheck source=jobs/slurm.sh
. "$jobs/slurm.sh" || exit 1

(($# == 2)) || usage "sbatch jobs/merge.sbatch SHARDS OUT.h5"
shards=()
for ((i = 0; i < $1; i++)); do shards+=("$(shard_file "$2" "$i")"); done
"$RELURATE" merge "${shards[@]}" -o "$2"
