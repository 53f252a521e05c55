#!/usr/bin/env bash
# Times the simulator beside a peer, on bench/workloads.c and the example torus, with no payload and no compute.
#
#   bench/sim.sh PEER [MODEL [CASE...]]
#
# PEER is a command that takes a case's five words, and prints the program's output. The two alternate, and the table
# gives medians of whole-process wall time; the ratio is the median of the pairs' ratios. PAIRS sets their number.
peer=$(realpath "${1:?usage: $0 PEER [packet|flow [CASE...]]}")
model=${2:-packet}
cases=("${@:3}")
((${#cases[@]} > 0)) || cases=("bruck 4 16 16 16" "bruck 1024 8 8 8" "bruck 1024 16 8 8" "spread 2048 8 4 4"
    "spread 2048 8 8 8" "halo 65536 8 8 8" "allreduce 8 16 16 16")
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
"$martlet" cc -O2 -DNULLBUF "$bench/workloads.c" -o workloads

seconds_for() {
    local began=$EPOCHREALTIME
    "$@" >output
    awk "BEGIN { print $EPOCHREALTIME - $began }"
    grep -q RESULT output
}

compare() {
    local pair ours theirs
    for ((pair = 0; pair < ${PAIRS:-5}; pair++)); do
        theirs=$(seconds_for "$peer" "$@")
        ours=$(seconds_for "$martlet" sim "$bench/../examples/machines/torus.lua" --set "x=$3" --set "y=$4" --set "z=$5" \
            --model "$model" --compute none --no-data --quiet -- ./workloads "$@")
        awk -v a="$ours" -v b="$theirs" '/^Traffic/ { print a, b, b / a, $7 / a / 1e6 }' output
    done >pairs
    printf '| %s %s | %d | %.3g | %.3g | %.1f | %.1f |\n' "$1" "$2" $(($3 * $4 * $5)) \
        "$(column 1)" "$(column 2)" "$(column 3)" "$(column 4)"
}

echo "| Workload | Nodes | Martlet, s | Peer, s | Ratio | Million packet hops a second |"
echo '|---|---|---|---|---|---|'
for words in "${cases[@]}"; do
    # shellcheck disable=SC2086
    compare $words
done
