#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=jobs/setup.sh
source jobs/setup.sh

install_packages figures test || echo "Going on with what is there." >&2
build build -DRELURATE_TESTS=ON "$@"
python=$(find_python "pytest, h5py")
ctest --test-dir build --output-on-failure --parallel "$(nproc)"
RELURATE=build/relurate "$python" -m pytest -q tests
