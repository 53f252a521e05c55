#!/usr/bin/env bash
# Compares examples/machines/fugaku.lua with measured collectives, or fits its params to the 2x2x2 rows alone.
#
#   bench/fugaku.sh TIMINGS.csv [fit]
#
# The file's columns are collective, shape, algorithm, buffer_bytes (of one rank) and median_us.
timings=$(realpath "${1:?usage: $0 TIMINGS.csv [fit]}")
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
declare -A patterns=([modified-bruck]=bruck [linear]=spread [pairwise]=pairwise [recursive-doubling]=allreduce)

# simulate SHAPE_PATTERN [OPTION...]: each matching row, and then its simulated microseconds for each value in a list.
simulate() {
    local collective shape algorithm bytes measured x y z
    grep -E "^[a-z]+,$1," "$timings" | tr -d '\r' | while IFS=, read -r collective shape algorithm bytes measured; do
        IFS=x read -r x y z <<<"$shape"
        "$martlet" sim "$bench/../examples/machines/fugaku.lua" --set "x=$x" --set "y=$y" --set "z=$z" "${@:2}" \
            --pattern "${patterns[$algorithm]}" --json record.json \
            --bytes "$([[ $collective == alltoall ]] && echo $((bytes / x / y / z)) || echo "$bytes")" >/dev/null
        echo "$collective $shape $algorithm $bytes $measured $(jq -j '.results[] | "\(.seconds * 1e6) "' record.json)"
    done
}

# One param at a time, in steps that shrink, for the least mean size of the logarithms of the ratios.
fit() {
    local -A value=([overhead]=1e-6 [receive_overhead]=1e-6 [rendezvous_overhead]=1e-6
        [copy]=1e10 [reduce]=1e10 [eager_limit]=16384)
    local step name other others tried
    for step in 2 1.4 1.2 1.1 1.04; do
        for name in copy reduce overhead receive_overhead rendezvous_overhead eager_limit; do
            others=()
            for other in "${!value[@]}"; do others+=(--set "$other=${value[$other]}"); done
            tried=$(awk "BEGIN { split(\"0 -1 1 -2 2\", k); for (i = 1; i <= 5; i++) printf \"%s%.3g\", (i > 1 ? \",\" : \"\"), ${value[$name]} * $step ^ k[i] }")
            value[$name]=$(simulate 2x2x2 "${others[@]}" --set "$name=$tried" | awk -v tried="$tried" '
                { for (i = 1; i <= 5; i++) sum[i] += sqrt(log($(5 + i) / $5) ^ 2) }
                END { split(tried, values, ","); best = 1; for (i = 2; i <= 5; i++) if (sum[i] < sum[best]) best = i; print values[best] }')
        done
    done
    for name in "${!value[@]}"; do echo "$name = ${value[$name]}"; done
}

compare() {
    simulate '[0-9x]+' >rows
    echo "| Collective | Shape | Algorithm | Bytes | Measured, us | Simulated, us | Error |"
    echo '|---|---|---|---|---|---|---|'
    awk '{ printf "| %s | %s | %s | %d | %s | %.1f | %+.0f%% |\n", $1, $2, $3, $4, $5, $6, 100 * ($6 / $5 - 1) }' rows
    cut -d ' ' -f 2 rows | sort -u | while read -r shape; do
        echo "Median error on $shape: $(awk -v shape="$shape" '$2 == shape { print 100 * sqrt(($6 / $5 - 1) ^ 2) }' rows | median)%"
    done
}

if [[ ${2:-} == fit ]]; then fit; else compare; fi
