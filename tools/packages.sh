# shellcheck shell=bash
# Sourced by the scripts that install what they need on Debian or Ubuntu.

build_packages=(build-essential cmake pkg-config openmpi-bin libopenmpi-dev libpetsc-real-dev
    libscalapack-openmpi-dev libopenblas-dev libhdf5-openmpi-dev libigraph-dev libxgboost-dev
    libarchive-dev libglib2.0-dev)
# shellcheck disable=SC2034 # used by the scripts that source this
test_packages=("${build_packages[@]}" libcmocka-dev hdf5-tools python3-pytest python3-h5py
    python3-numpy python3-igraph groff-base)

# Installs those of the named packages that are missing. Where apt is absent, or a conda
# environment supplies the libraries, it leaves the checking to CMake.
install_packages() {
    if ! command -v apt-get >/dev/null || [[ -x ${CONDA_PREFIX:-/nowhere}/bin/h5pcc ]]; then
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
