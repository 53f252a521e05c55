#!/usr/bin/env bash
# Times Linpack on two ranks of one thread, the second forced to narrower kernels, beside the fast rank alone.
#
#   bench/linpack-unequal.sh [N [ISA...]]
#
# The table gives medians, of PAIRS pairs.
n=${1:-12000}
slow_kernels=("${@:2}")
((${#slow_kernels[@]} > 0)) || slow_kernels=(avx2 baseline)
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
linpack=("$martlet" linpack --n "$n" --threads 1 --quiet)

echo '| Slow kernels | Fast to slow | GFLOP/s | Share of the summed kernel rates | Against the fast rank alone |'
echo '|---|---|---|---|---|'
for isa in "${slow_kernels[@]}"; do
    for ((pair = 0; pair < ${PAIRS:-5}; pair++)); do
        "${linpack[@]}" --json alone.json >output
        mpirun -np 1 "${linpack[@]}" --json both.json : -np 1 env MARTLET_ISA="$isa" "${linpack[@]}" >output
        jq -r --slurpfile alone alone.json '.input.first_rank as $first | .results[0] |
            ([$first.builtin_gflops, $first.blas_gflops] | max) as $fast |
            "\($fast / (.kernel_gflops - $fast)) \(.gflops) \(100 * .gflops / .kernel_gflops) \(.gflops / $alone[0].results[0].gflops)"' \
            both.json
    done >pairs
    printf '| %s | %.1f : 1 | %.0f | %.0f%% | %.2f |\n' "$isa" "$(column 1)" "$(column 2)" "$(column 3)" "$(column 4)"
done
