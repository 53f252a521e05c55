#!/usr/bin/env bash
# Includes point one way between the folders of src/, as docs/design.md says.
root=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/cli/harness.sh
source "$root/tests/cli/harness.sh"

# A folder may include itself and those of lower levels.
declare -A level=([base]=1 [node]=2 [linpack]=3 [pic]=3 [sim]=3 [energy]=3 [report]=3 [predict]=4 [api]=4 [cli]=5)

# Reads lines of FILE:#include "PATH", and prints those that point the wrong way.
wrong_includes() {
    local line from to
    while read -r line; do
        from=${line%%/*} to=${line#*\"}
        to=${to%%/*}
        [[ $to == "$from" || $to == martlet ]] || ((${level[$to]:-9} < ${level[$from]:-0})) || echo "$line"
    done
}

test_includes_point_down() {
    (cd "$root/src" && grep -rE '^ *# *include "' --include='*.[ch]' --include='*.cpp' -- *) >includes
    wrong_includes <includes | tee err >out
    (($(wc -l <includes) > 1000)) || fail "too few includes were found"
    [[ ! -s out ]] || fail "these point up, or across"
}

test_a_wrong_include_would_be_found() {
    printf '%s\n' 'pic/a.c:#include "linpack/b.h"' 'base/a.c:#include "node/b.h"' 'new/a.c:#include "base/b.h"' \
        'node/a.c:#include "../cli/b.h"' 'sim/mpi/a.c:#include "node/b.h"' | wrong_includes | tee err >out
    has_lines 4 out include
}

run_tests
