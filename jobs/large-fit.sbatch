#!/bin/bash
# Large fits, one at a time, each shared by all the job's ranks. A fit that outlasts the time limit
# goes on from its checkpoint after the requeue.
#   sbatch --nodes=2 --ntasks-per-node=16 jobs/large-fit.sbatch SWEEP.yaml OUT.h5 [OPTION OF run]...
#SBATCH --job-name=relurate-fit
#SBATCH --output=relurate-%j.log
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

# SLURM runs a copy of this script, so ask it where the original lies.
jobs=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's|^ *Command=\(.*\)/large-fit\.sbatch.*|\1|p;T;q')
# shellcheck source=jobs/slurm.sh
. "$jobs/slurm.sh" || exit 1

(($# >= 2)) || usage "sbatch jobs/large-fit.sbatch SWEEP.yaml OUT.h5 [OPTION]..."
# A group is never larger than the job, whichever way its size was asked for.
run_until_done "$@" --ranks-per-fit 1e9
