# shellcheck shell=bash
# Sourced by the benchmarks. It finds the program, unless MARTLET gives its full path, and moves to a scratch folder.
set -euo pipefail

bench=$(realpath "$(dirname "$0")")
# shellcheck disable=SC2034
martlet=${MARTLET:-$bench/../build/martlet}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

median() {
    sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# The median of one column of the file named pairs.
column() {
    cut -d ' ' -f "$1" pairs | median
}
