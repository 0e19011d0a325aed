#!/usr/bin/env bash
# Installs what is missing, builds, runs inputs/quickstart.yaml on every core and draws the curves.
# Arguments go to `relurate run`.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=jobs/setup.sh
source jobs/setup.sh

build build relurate
# Open MPI counts cores, and nproc the hardware threads that this process may use.
mpirun --oversubscribe --bind-to none -n "$(nproc)" \
    build/relurate run inputs/quickstart.yaml -o build/quickstart.h5 "$@"
echo "The results are in $PWD/build/quickstart.h5." >&2

modules="h5py, matplotlib, pandas"
find_python "$modules" >/dev/null 2>&1 || install_packages figures || true
if python=$(find_python "$modules"); then
    PYTHONPATH=postprocess${PYTHONPATH:+:$PYTHONPATH} \
        "$python" -m relurate figure build/quickstart.h5 -o "$PWD/build/quickstart.png"
fi
