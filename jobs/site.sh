# shellcheck shell=bash
# Everything that differs from one cluster to another. The jobs read this file; source it yourself
# before you build or call sbatch:  . jobs/site.sh
# To keep your settings outside the checkout, copy it and export RELURATE_SITE=/path/to/the/copy.

# module load gcc cmake openmpi hdf5 scalapack openblas gsl

# sbatch takes these as defaults.
# export SBATCH_PARTITION=compute
# export SBATCH_ACCOUNT=my-project
# export SBATCH_QOS=normal

# How ranks are started: "srun --mpi=pmix" or "mpirun", with any options of theirs.
: "${RELURATE_LAUNCHER:=srun --mpi=pmix}"

# The program. Left unset, it is build/relurate of this checkout, else relurate on the PATH.
# RELURATE=$HOME/.local/bin/relurate

# A job gives up after this many turns in a row that finish no fit and advance no checkpoint.
: "${RELURATE_STALLS:=3}"

# Seconds that the ranks get to stop after SIGUSR1, which the jobs ask for 120 s before their limit.
: "${RELURATE_GRACE:=75}"
