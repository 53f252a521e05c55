#!/usr/bin/env bash
# Runs the tests of Linpack's and the plasma's kernels for aarch64 under qemu, on Debian 12.
# Usage: scripts/check-aarch64.sh [FOLDER], which gets 1 GB of arm64 packages and the build.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

folder=$(realpath -m "${1:-$root/build/aarch64}")
tests=(linpack/against_lapack linpack/known_answers pic/against_reference pic/walls)
libraries=(libboost-context-dev libcminpack-dev libcmocka-dev libcsv-dev libhwloc-dev libjansson-dev libkissfft-dev
    liblapacke-dev liblua5.4-dev libopenblas-openmp-dev libopenmpi-dev libpopt-dev librandom123-dev libxxhash-dev)
export AARCH64_ROOT=$folder/root

install_missing "${build_needs[@]}" "g++-aarch64-linux-gnu: command -v aarch64-linux-gnu-g++" \
    "qemu-user: command -v qemu-aarch64" "mmdebstrap: command -v mmdebstrap"

if [[ ! -d $AARCH64_ROOT ]]; then
    mkdir -p "$folder"
    rm -rf "$folder/unpacking"
    mmdebstrap --quiet --variant=extract --architectures=arm64 --include="${libraries[*]}" bookworm "$folder/unpacking" \
        ${APT_SOURCES:+"$APT_SOURCES"}
    for name in blas lapack; do # as update-alternatives would
        ln -s $name-openblas.pc "$folder/unpacking/usr/lib/aarch64-linux-gnu/openblas-openmp/pkgconfig/$name.pc"
    done
    mv "$folder/unpacking" "$AARCH64_ROOT"
fi

cmake -S "$root" -B "$folder/build" -DCMAKE_TOOLCHAIN_FILE="$root/cmake/aarch64.toolchain.cmake" \
    -DMARTLET_TESTS=ON -DMARTLET_STRICT=ON -DMARTLET_WITH_{CUDA,HDF5,OPENCL}=OFF
targets=("${tests[@]/\//_}")
cmake --build "$folder/build" --parallel "$(nproc)" --target "${targets[@]/#/test_}"

# The host's mpiexec starts the emulated ranks. qemu does not let one read another's memory.
export OMPI_MCA_btl_vader_single_copy_mechanism=none
ctest --test-dir "$folder/build" --output-on-failure -R "^($(IFS='|' && echo "${tests[*]}"))$"
