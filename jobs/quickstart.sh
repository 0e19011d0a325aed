#!/usr/bin/env bash
# Installs what is missing, builds, runs inputs/quickstart.yaml on every core and draws the curves.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=jobs/setup.sh
source jobs/setup.sh

build build
mpirun --use-hwthread-cpus --oversubscribe --bind-to none -n "$(nproc)" \
    build/relurate run inputs/quickstart.yaml -o build/quickstart.h5

modules="h5py, matplotlib, pandas"
if python=$(find_python "$modules") || { install_packages figures && python=$(find_python "$modules"); }; then
    PYTHONPATH=postprocess "$python" -m relurate figure build/quickstart.h5 -o build/quickstart.png
    echo "Results are in build/quickstart.h5, and the risk curves in build/quickstart.png."
else
    echo "Results are in build/quickstart.h5. The figure needs Python with $modules."
fi
