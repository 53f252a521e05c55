#!/usr/bin/env bash
# The library's solve beside LAPACK and ScaLAPACK, in alternating pairs, and the time of each plasma call.
#   PEER_LIBS='-lscalapack-openmpi -llapacke -lopenblas' bench/library.sh [N]...
# Give the peer its best: its BLAS's fastest kernels, and ScaLAPACK's block size in BLOCK.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

libraries=$(dirname "$(realpath "$(dirname "$(realpath "$martlet")")"/../lib*/libmartlet.so)")
read -ra peer <<<"${PEER_LIBS:?give the flags that link ScaLAPACK and LAPACKE}"
flags=(-O2 -I "$bench/../include" -L "$libraries" "-Wl,-rpath,$libraries" -lmartlet)
mpicc "$bench/library/solve.c" -o solve "${flags[@]}" "${peer[@]}"
mpicc "$bench/library/step.c" -o step "${flags[@]}"
(($# > 0)) || set -- 101 503 2003 6007

# compare NAME N COMMAND...
compare() {
    "${@:3}" >pairs
    printf '%-8s %6d %10.3g %10.3g %7.2f %9.2f %10.3g\n' "$1" "$2" "$(column 1)" "$(column 2)" "$(column 3)" "$(column 4)" "$(column 5)"
}

echo 'peer          N    martlet       peer   ratio factoring     create'
for n in "$@"; do
    pairs=$((n < 1000 ? 101 : 5))
    compare dgesv "$n" ./solve "$n" $pairs 1
    compare dsgesv "$n" ./solve "$n" $pairs 1 mixed
    OMP_NUM_THREADS=1 compare pdgesv "$n" mpirun -np "$(nproc)" ./solve "$n" $pairs "${BLOCK:-64}"
done
for n in ${CELLS:-11 37 80}; do
    echo -n "$n^3 cells: "
    ./step "$bench/width/plasma.lua" "n=$n"
done
