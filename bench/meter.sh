#!/usr/bin/env bash
# The meter's share of a core, on a replayed node of two sockets with six counters, with and without a trace,
# and on one with as many as it takes.
# Usage: bench/meter.sh [SECONDS]
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
seconds=${1:-20}

add_zone() {
    local zone=sys/class/powercap/intel-rapl:$1
    mkdir -p "$zone"
    echo "$2" >"$zone/name"
    echo 262143328850 >"$zone/max_energy_range_uj"
    echo 1000000 >"$zone/energy_uj"
}

# The processor time includes starting the program, and ending it.
report_share() {
    local TIMEFORMAT='%U %S %R' name=$1
    shift
    { time MARTLET_SYSFS=sys "$martlet" energy --quiet "$@" -- sleep "$seconds" >/dev/null; } 2>&1 |
        awk -v name="$name" '{ printf "%-12s %.2f%% of a core\n", name, 100 * ($1 + $2) / $3 }'
}

for socket in 0 1; do
    add_zone $socket package-$socket
    add_zone $socket:0 core
    add_zone $socket:1 dram
done
report_share alone
report_share 'with a trace' --trace trace.csv
for socket in $(seq 2 46); do
    add_zone "$socket" "package-$socket"
    add_zone "$socket:0" dram
done
report_share '96 counters'
