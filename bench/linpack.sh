#!/usr/bin/env bash
# Times Martlet's Linpack beside a peer that reads HPL.dat, as one threaded rank and as one rank a core.
#
#   bench/linpack.sh /path/to/xhpl [N...]
#
# The peer is first tuned for each size and layout, one setting at a time. Martlet keeps its defaults. Then the two
# alternate, and the table gives medians; the ratio is the median of the pairs' ratios. PAIRS sets their number,
# and PRECISION gives Martlet one other than fp64.
peer=$(realpath "${1:?usage: $0 PEER_XHPL [N...]}")
shift
sizes=("$@")
((${#sizes[@]} > 0)) || sizes=(2000 4000 8000 16000)
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
cores=$(nproc)
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE

declare -A setting

# Short runs are repeated within one process, by both programs.
write_dat() {
    local repeats=$((n <= 4000 ? 5 : 1))
    printf '%s\n' bench bench HPL.out 6 $repeats "$n $n $n $n $n" 1 "${setting[nb]}" 0 1 "${setting[p]}" \
        $((ranks / setting[p])) 16.0 1 "${setting[pfact]}" 1 "${setting[nbmin]}" 1 2 1 "${setting[rfact]}" \
        1 "${setting[bcast]}" 1 "${setting[depth]}" "${setting[swap]}" 64 "${setting[l1]}" "${setting[u]}" 1 8 >HPL.dat
}

launch_unchecked() {
    local threads=$((cores / ranks)) binding=core
    ((ranks > 1)) || binding=none
    OMP_NUM_THREADS=$threads mpirun -np "$ranks" --bind-to $binding "$@" >output
}

# Prints the output of a passed run of the given command, in the current layout.
launch() {
    launch_unchecked "$@"
    grep -q PASSED output && ! grep -q FAILED output && cat output
}

gflops() {
    awk '/^W[RC]/ { print $7 + 0 }' | median
}

run_peer() {
    local bind=close
    ((ranks == 1)) || bind=false
    write_dat
    OMP_PROC_BIND=$bind launch "$peer" | gflops
}

# try NAME VALUE...: keeps whichever is fastest, the present value included.
try() {
    local name=$1 value rate kept=${setting[$1]}
    shift
    for value in "$@"; do
        [[ $value != "${setting[$name]}" && $value != "$kept" ]] || continue
        setting[$name]=$value
        rate=$(run_peer)
        if awk "BEGIN { exit !($rate > $best) }"; then
            best=$rate kept=$value
        fi
    done
    setting[$name]=$kept
}

# The panel and swap settings matter less as N grows, so large sizes keep those of the size before.
tune_peer() {
    best=$(run_peer)
    if ((n <= 8000)); then
        try nb 64 96 128 192 256 384
        try pfact 0 1 2
        try rfact 0 1 2
        try nbmin 4 8 16 32
        try bcast 0 1
        try l1 0 1
    else
        try nb 256 384 512
    fi
    ((ranks == 1)) || try p 1 2
    try depth 0 1
    ((setting[p] == 1)) || { try swap 0 1 && try u 0 1; }
}

compare() {
    local pair theirs chosen
    launch_unchecked "$martlet" linpack --n "$n" --precision "${PRECISION:-fp64}" --dry-run --json plan.json
    read -ra chosen < <(jq -r '.input | "--precision \(.precision) --nb \(.nb[0]) --grid \(.p[0])x\(.q[0])"' plan.json)
    for ((pair = 0; pair < ${PAIRS:-7}; pair++)); do
        theirs=$(run_peer)
        launch "$martlet" linpack HPL.dat "${chosen[@]}" --quiet --json record.json | gflops >ours
        jq -r --argjson ours "$(<ours)" --argjson theirs "$theirs" \
            '"\($ours) \($theirs) \($ours / $theirs) \(100 * $ours / .results[0].peak_gflops)"' record.json
    done >pairs
    printf '| %d | %d x %d | %.0f | %.0f | %.2f | %.0f%% | NB %d, %d x %d, depth %d |\n' "$n" "$ranks" $((cores / ranks)) \
        "$(column 1)" "$(column 2)" "$(column 3)" "$(column 4)" "${setting[nb]}" "${setting[p]}" \
        $((ranks / setting[p])) "${setting[depth]}"
}

echo "| N | Ranks x threads | Martlet, GFLOP/s | Peer, GFLOP/s | Ratio | Martlet's share of peak | Peer's best settings |"
echo '|---|---|---|---|---|---|---|'
for ranks in 1 "$cores"; do
    setting=([nb]=192 [p]=1 [pfact]=2 [rfact]=1 [nbmin]=4 [bcast]=1 [depth]=1 [swap]=1 [l1]=0 [u]=0)
    for n in "${sizes[@]}"; do
        tune_peer
        compare
    done
done
