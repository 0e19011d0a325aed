#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=jobs/setup.sh
source jobs/setup.sh

groups=(figures test)
# Only root can start the private cluster of tests/slurm.
((EUID != 0)) || groups+=(slurm)
install_packages "${groups[@]}" || echo "Going on with what is there." >&2
build build all -DRELURATE_TESTS=ON "$@"
python=$(find_python "pytest, h5py, matplotlib, pandas")

status=0
ctest --test-dir build --output-on-failure --parallel "$(nproc)" || status=1
RELURATE=build/relurate "$python" -m pytest -q -rfEs tests || status=1
exit "$status"
