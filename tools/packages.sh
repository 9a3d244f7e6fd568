# shellcheck shell=bash
# Sourced by the scripts that install what they need on Debian or Ubuntu.

build_packages=(build-essential cmake pkg-config openmpi-bin libopenmpi-dev libpetsc-real-dev
    libscalapack-openmpi-dev libopenblas-dev libhdf5-openmpi-dev libigraph-dev libxgboost-dev
    libarchive-dev libglib2.0-dev)
demo_packages=("${build_packages[@]}" python3-h5py python3-jinja2 python3-matplotlib python3-pandas)
test_packages=("${demo_packages[@]}" libcmocka-dev hdf5-tools python3-pytest python3-igraph
    groff-base python3-sklearn python3-pip python3-setuptools python3-wheel file iproute2)
# Ubuntu has Chromium only as a snap. Without it, the browser's test says that it was skipped.
if grep -qsx ID=debian /etc/os-release; then
    test_packages+=(chromium chromium-driver python3-selenium)
fi

# Whether the packages come from apt, and not from a conda environment or another system's own.
uses_apt() {
    command -v apt-get >/dev/null && [[ ! -x ${CONDA_PREFIX:-/nowhere}/bin/h5pcc ]]
}

# The Python that has those packages, whichever other is first on PATH.
python() {
    if uses_apt; then /usr/bin/python3 "$@"; else python3 "$@"; fi
}

# Installs those of the named packages that are missing. Without apt, CMake does the checking.
install_packages() {
    uses_apt || return 0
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
