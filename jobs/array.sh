#!/bin/bash
# Submits a sweep as a job array, one shard a task, and a merge that waits for them all. Run it
# again to go on after a failure: finished fits are kept.
#   jobs/array.sh --ntasks=16 --time=02:00:00 50 SWEEP.yaml OUT.h5 [OPTION OF run]...
# Options in front of the number of shards go to sbatch, for the array; write them as --name=value.

jobs=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=jobs/slurm.sh
. "$jobs/slurm.sh" || exit 1

options=()
while [[ ${1:-} == -* ]]; do
    options+=("$1")
    shift
done
[[ $# -ge 3 && $1 =~ ^[1-9][0-9]*$ ]] ||
    usage "jobs/array.sh [--SBATCH-OPTION=VALUE]... SHARDS SWEEP.yaml OUT.h5 [OPTION]..."
if [ -e "$3" ]; then
    echo "$3 exists already; name another file, and add '--reuse $3' to keep its fits" >&2
    exit 2
fi

# --parsable prints "ID" or "ID;CLUSTER".
array=$(sbatch --parsable --array="0-$(($1 - 1))" "${options[@]}" "$jobs/shard.sbatch" "$@") || exit
merge=$(sbatch --parsable --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    "$jobs/merge.sbatch" "$1" "$3") || exit
echo "array ${array%%;*}"
echo "merge ${merge%%;*}"
