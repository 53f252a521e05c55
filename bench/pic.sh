#!/usr/bin/env bash
# Times whole steps of Martlet's plasma code beside a peer's, on the cases of thermal.lua, on one core and on all.
#
#   bench/pic.sh PEER [CASE...]
#
# "PEER CASE CORES" must run the same plasma at the peer's best settings, and print "RATE million advances a second".
# The two alternate, and the table gives medians; the ratio is the median of the pairs' ratios. The cases of uneven.lua
# are timed in the same way beside Martlet's own warm case. PAIRS sets the number of pairs, and STEPS
# the length of Martlet's runs.
peer=$(realpath "${1:?usage: $0 PEER [CASE...]}")
shift
cases=("$@")
((${#cases[@]} > 0)) || cases=(warm hot sparse dense2d slab thin stream laser)
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

rate() {
    grep -o '[0-9.]* million advances a second' | tail -n 1 | cut -d ' ' -f 1
}

run_martlet() {
    "$martlet" pic "$bench/$1.lua" --set "case=$2" --set "steps=${STEPS:-48}" --threads "$cores" \
        --json record.json --quiet | rate
}

run_pair() {
    local deck=thermal theirs ours
    if grep -q "^ *$case = " "$bench/thermal.lua"; then
        theirs=$("$peer" "$case" "$cores" | rate)
    else
        deck=uneven theirs=$(run_martlet thermal warm)
    fi
    ours=$(run_martlet $deck "$case")
    jq -r --argjson ours "$ours" --argjson theirs "$theirs" '.input.predicted_bytes as $predicted | .results[0]
        | "\($ours) \($theirs) \($ours / $theirs) \(.peak_bytes / .particles) \($predicted / .peak_bytes)"' record.json
}

echo '| Case | Cores | Martlet | Peer, or warm | Ratio | Peak bytes a particle | Predicted / peak memory |'
echo '|---|---|---|---|---|---|---|'
for case in "${cases[@]}"; do
    for cores in 1 "$(nproc)"; do
        for ((pair = 0; pair < ${PAIRS:-5}; pair++)); do
            run_pair
        done >pairs
        printf '| %s | %d | %.0f | %.0f | %.2f | %.1f | %.2f |\n' "$case" "$cores" "$(column 1)" "$(column 2)" \
            "$(column 3)" "$(column 4)" "$(column 5)"
    done
done
