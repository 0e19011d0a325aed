# shellcheck shell=bash
# Set-up shared by quickstart.sh, tests/run.sh and .ci/run. Source it from the project's root.

# The first Python that imports all of the named modules; Debian's need not be first on PATH.
find_python() {
    local python
    for python in "${PYTHON:-python3}" /usr/bin/python3; do
        if "$python" -c "import $1" 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

# Packages of the named groups of packages.txt that are not installed.
missing_packages() {
    local group packages package
    while read -r group packages; do
        [[ " $* " == *" $group "* ]] || continue
        for package in $packages; do
            [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
                echo "$package"
        done
    done <jobs/packages.txt
}

install_packages() {
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    echo "Missing Debian packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true; then
        echo "Install them, or load modules that provide them (docs/cluster.md)." >&2
        return 1
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build DIR [CMAKE OPTION]... Installs only if CMake cannot find the libraries, wherever they are.
build() {
    local directory=$1
    shift
    local configure=(cmake -S . -B "$directory" -DCMAKE_BUILD_TYPE=Release "$@")
    if ! { command -v mpirun && "${configure[@]}"; } >/dev/null 2>&1; then
        rm -f "$directory/CMakeCache.txt"
        install_packages build || true
        "${configure[@]}" >/dev/null
    fi
    echo "Building in $directory" >&2
    cmake --build "$directory" --parallel "$(nproc)" >/dev/null
}

if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
