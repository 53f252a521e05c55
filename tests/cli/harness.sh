# shellcheck shell=bash
# Sourced by a script of test_* functions, which ends by calling run_tests. CTest sets BUILD, EXAMPLES and MPIEXEC.
set -euo pipefail
PATH=$BUILD:$PATH

fail() {
    echo "FAILED: $*"
    tail -n 40 out err
    exit 1
}

# expect STATUS COMMAND...: runs it, with its output in the files out and err.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    ((status == wanted)) || fail "'$*' exited with $status, not $wanted"
}

on_ranks() {
    "$MPIEXEC" -n "$@"
}

# with_room KIB COMMAND...: a limit on a file's size fails a write just as a full disk does.
with_room() {
    (ulimit -f "$1" && "${@:2}")
}

has() {
    grep -qE -- "$2" "$1" || fail "no line of $1 matches: $2"
}

has_lines() {
    local found
    found=$(grep -cE -- "$3" "$2" || true)
    ((found == $1)) || fail "$found lines of $2, not $1, match: $3"
}

record_has() {
    jq -e "$1" record.json >/dev/null || fail "the record does not satisfy: $1: $(cat record.json)"
}

# has_part HDF5|OPENCL: of those that a build can do without.
has_part() {
    [[ $LEFT_OUT != *$1* ]]
}

# needs PART: skips the rest of the test if the build lacks it.
needs() {
    has_part "$1" && return
    echo "SKIPPED: this build has no $1"
    touch ../skipped
    exit 0
}

await() {
    local tries
    for ((tries = 0; tries < 6000; tries++)); do
        eval "$1" && return
        sleep 0.01
    done
    fail "it never came to: $1"
}

# Each test gets an empty folder. If all pass but for some that were skipped, CTest lists the script as skipped.
run_tests() {
    local test
    rm -f skipped
    for test in $(compgen -A function test_); do
        echo "$test"
        rm -rf "$test"
        mkdir "$test"
        (cd "$test" && "$test")
    done
    [[ ! -e skipped ]] || exit 77
}
