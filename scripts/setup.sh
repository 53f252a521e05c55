# shellcheck shell=bash
# Sourced by ./run and ./check: installs what is missing, and builds. All its output goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Each need is "Debian packages: a command that succeeds if they, or another system's equivalent, are there".
# shellcheck disable=SC2034
build_needs=(
    "gcc libc6-dev: command -v ${CC:-cc}"
    "g++: command -v ${CXX:-c++}"
    "libboost-context-dev: ${CXX:-c++} -E -include boost/context/detail/fcontext.hpp -x c++ /dev/null"
    "cmake: command -v cmake"
    "make: command -v make"
    "pkgconf: command -v pkg-config"
    "libopenmpi-dev openmpi-bin: mpicc -E -include mpi.h -x c /dev/null"
    "libxxhash-dev: pkg-config --exists libxxhash"
    "libhwloc-dev: pkg-config --exists hwloc"
    "libopenblas-openmp-dev: pkg-config --exists ${MARTLET_BLAS:-openblas}"
    "libjansson-dev: pkg-config --exists jansson"
    "libkissfft-dev: pkg-config --exists kissfft-float"
    "liblua5.4-dev: pkg-config --exists lua5.4 || pkg-config --exists 'lua >= 5.4'"
    "librandom123-dev: ${CC:-cc} -E -include Random123/philox.h -x c /dev/null"
    "libcsv-dev: ${CC:-cc} -E -include csv.h -x c /dev/null"
    "libcminpack-dev: pkg-config --exists cminpack"
    "liblapacke-dev: pkg-config --exists lapacke"
    "gnuplot-nox fonts-dejavu-core: command -v gnuplot"
    "libpopt-dev: pkg-config --exists popt"
)
# shellcheck disable=SC2034
optional_needs=(
    "libhdf5-mpi-dev: pkg-config --exists hdf5-mpi || h5pcc -showconfig"
    "ocl-icd-opencl-dev libclblast-dev: pkg-config --exists OpenCL clblast"
)

apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    command -v apt-get >/dev/null || return 1
    if ((EUID != 0)); then
        sudo -n true 2>/dev/null || return 1
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing $*"
    "${as_root[@]}" apt-get -qq update || true # one unreachable source need not matter
    "${as_root[@]}" apt-get -qq -y --no-install-recommends install "$@" >/dev/null
}

install_missing() {
    local need packages missing=()
    for need in "$@"; do
        read -ra packages <<<"${need%%:*}"
        eval "${need#*:}" >/dev/null 2>&1 || missing+=("${packages[@]}")
    done
    ((${#missing[@]} == 0)) || apt_install "${missing[@]}" || {
        echo "Please install these Debian packages, or their equivalents: ${missing[*]}"
        return 1
    }
} >&2

# build FOLDER [CMAKE OPTIONS]: silent unless it fails. The lock lets every rank of a job call it at once.
build() {
    local folder=$1 log
    shift
    mkdir -p "$folder"
    [[ -e $folder/martlet ]] || echo "Building in $folder"
    log=$(
        exec 9>"$folder/.lock" 2>&1
        flock 9
        if (($# > 0)) || [[ ! -e $folder/Makefile ]]; then
            cmake -S "$root" -B "$folder" -DMARTLET_BLAS="${MARTLET_BLAS:-openblas}" "$@" || exit
        fi
        cmake --build "$folder" --parallel "$(nproc)"
    ) || {
        echo "$log"
        return 1
    }
} >&2
