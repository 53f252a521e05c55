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

# Each test gets an empty folder.
run_tests() {
    local test
    for test in $(compgen -A function test_); do
        echo "$test"
        rm -rf "$test"
        mkdir "$test"
        (cd "$test" && "$test")
    done
}
