#!/usr/bin/env bash
# The simulator against itself, on bench/workloads.c with no payload and no compute.
#
#   bench/sim_scale.sh sizes    time and peak memory as the machine grows
#   bench/sim_scale.sh costs    what a second process gains, and what power accounting costs; PAIRS sets the repeats
what=${1:?usage: $0 sizes|costs}
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
"$martlet" cc -O2 -DNULLBUF "$bench/workloads.c" -o workloads

# timed PROCESSES "NAME BYTES X Y Z" [OPTION...]: prints the seconds, the peak KiB of one process, and the packet hops.
timed() {
    local words launcher=()
    read -ra words <<<"$2"
    (($1 == 1)) || launcher=(mpirun -np "$1")
    env time -o used -f '%e %M' "${launcher[@]}" "$martlet" sim "$bench/../examples/machines/torus.lua" --quiet \
        --set "x=${words[2]}" --set "y=${words[3]}" --set "z=${words[4]}" --compute none --no-data "${@:3}" \
        -- ./workloads "${words[@]}" >output
    echo "$(<used) $(awk '/^Traffic/ { print $7 }' output)"
}

sizes() {
    echo "| Workload, bytes, torus | Model | Packet hops | Seconds | Peak memory, GB |"
    echo '|---|---|---|---|---|'
    for run in "packet bruck 4 "{"16 16 16","32 32 16","64 32 32"} "flow bruck 1024 64 32 32" \
        "packet allreduce 8 100 100 100 1"; do
        timed 1 "${run#* }" --model "${run%% *}" |
            awk -v run="${run#* } | ${run%% *}" '{ printf "| %s | %.3g | %.3g | %.2f |\n", run, $3, $1, $2 * 1.024e-6 }'
    done
}

costs() {
    local pair case="bruck 1024 16 16 16"
    for ((pair = 0; pair < ${PAIRS:-5}; pair++)); do
        rm -rf tables
        echo "$(timed 1 "$case") $(timed 2 "$case") $(timed 1 "$case" --set low_power_idle=true)" \
            "$(timed 1 "$case" --set low_power_idle=true --out tables)"
    done | awk '{ print $1, $3 / $1 / 1e6, $1 / $4, $7 / $1, $10 / $1 }' >pairs
    printf 'One process: %.2f s, %.1f million packet hops a second\n' "$(column 1)" "$(column 2)"
    printf 'Two processes: %.2f times as fast\n' "$(column 3)"
    printf 'Low-power idle: %.3f times the time, or %.3f with its tables\n' "$(column 4)" "$(column 5)"
}

"$what"
