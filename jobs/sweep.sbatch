#!/bin/bash
# A sweep on any number of nodes. It stops before its time limit and requeues itself until done.
#   sbatch --ntasks=256 --time=04:00:00 jobs/sweep.sbatch SWEEP.yaml OUT.h5 [OPTION OF run]...
# `relurate plan SWEEP.yaml` suggests the numbers.
#SBATCH --job-name=relurate
#SBATCH --output=relurate-%j.log
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# SLURM runs a copy of this script, so ask it where the original lies.
jobs=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/sweep\.sbatch.*|\1|p;T;q')
# shellcheck source=jobs/slurm.sh
. "$jobs/slurm.sh" || exit 1

(($# >= 2)) || usage "sbatch jobs/sweep.sbatch SWEEP.yaml OUT.h5 [OPTION]..."
run_until_done "$@"
