#!/usr/bin/env bash
# Every command and library entry point, on a small input, a usual one and one ten times larger. Sizes are odd, and each
# time is a whole process's, with its set-up and output. The cases are in width/.
#
#   bench/width.sh [PATTERN...]    such as 'pic_*' or green500_dates; by default all, in about three minutes
#
# A run is given as wall seconds, processor seconds and peak MB (of the largest process). Growth is from the usual run to
# the large one, in processor time and in memory, and what the job needs follows it in brackets.
# SCALES=1 runs the usual size alone, and WRAPPER='perf record -o /tmp/perf.data' profiles it.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
for cases in "$bench"/width/*.sh; do
    # shellcheck source=/dev/null
    source "$cases"
done
# Only replayed counters are read, and no clock is set.
export MARTLET_SYSFS=$work/sys XDG_STATE_HOME=$work/state

# odd USUAL [POWER]: an odd size for this scale, where the job grows as that power of the size.
odd() {
    awk -v usual="$1" -v power="${2:-1}" -v scale="$scale" 'BEGIN { print 2 * int(usual * scale ^ (1 / power) / 2) + 1 }'
}

# The next prime from there.
prime() {
    local size
    size=$(odd "$@")
    until [[ $(factor "$size") == "$size: $size" ]]; do size=$((size + 2)); done
    echo "$size"
}

# timed OPERATIONS BYTES COMMAND...: the first two are what the job needs, as expressions, and up to a factor.
timed() {
    local TIMEFORMAT='%R %U %S' wrapper
    read -ra wrapper <<<"${WRAPPER:-}"
    if ! { time env time -o peak -f %M "${wrapper[@]}" "${@:3}" >output 2>&1; } 2>seconds; then
        echo "${*:3} failed:" | cat - output >&2
        exit 1
    fi
    awk -v peak="$(<peak)" "{ print \$1, \$2 + \$3, peak * 1.024e-3, $1, $2 }" seconds >>"$work/runs"
}

# Each size has a folder of its own, and a case that does not apply to this machine times nothing.
print_case() {
    : >runs
    for scale in ${SCALES:-0.01 1 10}; do
        mkdir run
        (cd run && "case_$1")
        rm -r run
    done
    awk -v name="$1" '
        { row = row sprintf(" | %6.3f %6.3f %5.0f", $1, $2, $3); split(last, before); split(last = $0, now) }
        END {
            if (NR > 1)
                row = row sprintf(" | %5.1f (%4.1f) | %5.1f (%4.1f)", now[2] / before[2], now[4] / before[4],
                                  now[3] / before[3], now[5] / before[5])
            if (NR > 0)
                printf "| %-20s%s |\n", name, row
        }' runs
}

printf '| %-20s | %-19s | %-19s | %-19s | %-12s | %-12s |\n' Case 'Small: s, s, MB' Usual Large 'Time grows' 'Memory grows'
echo '|---|---|---|---|---|---|'
for name in $(compgen -A function case_); do
    for pattern in "${@:-*}"; do
        # shellcheck disable=SC2053
        [[ ${name#case_} == $pattern ]] || continue
        print_case "${name#case_}"
        break
    done
done
