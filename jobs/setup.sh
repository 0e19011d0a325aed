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
    echo "No Python here has all of: $1. Install them, or name another with PYTHON=." >&2
    return 1
}

# Packages of the named groups of packages.txt that are not installed.
missing_packages() {
    local group packages package
    while read -r group packages; do
        [[ " $* " == *" $group "* ]] || continue
        for package in $packages; do
            [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
                echo "$package"
        done
    done <jobs/packages.txt
}

# Asks for a password on a terminal only.
may_install() {
    command -v apt-get >/dev/null || return
    ((EUID == 0)) || sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v 2>/dev/null; }
}

# install_packages GROUP...
install_packages() {
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    echo "Debian packages that are not installed: ${missing[*]}" >&2
    if ! may_install; then
        echo "Install them as root, or load modules that provide them (docs/cluster.md)." >&2
        return 1
    fi
    echo "Installing them" >&2
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update >&2 || true # One unreachable source need not stop the others.
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output" >&2; return 1; }
}

# build DIR TARGET [CMAKE OPTION]...
# Installs only if CMake cannot find the libraries, wherever they are.
build() {
    local directory=$1 target=$2
    local configure=(cmake -S . -B "$directory" -DCMAKE_BUILD_TYPE=Release "${@:3}")
    if ! { command -v mpirun && "${configure[@]}"; } >/dev/null 2>&1; then
        # CMake would remember what it failed to find, or found in the wrong place.
        rm -f "$directory/CMakeCache.txt"
        install_packages build || true
        quietly "${configure[@]}" || return
    fi
    echo "Building in $directory" >&2
    quietly cmake --build "$directory" --target "$target" --parallel "$(nproc)"
}

if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
