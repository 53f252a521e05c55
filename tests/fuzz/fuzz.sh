#!/usr/bin/env bash
# Builds one harness with libFuzzer and runs it: tests/fuzz/fuzz.sh TARGET [LIBFUZZER'S ARGUMENTS]
# It needs clang-14 and libclang-rt-14-dev. The corpus and any findings are kept in build/fuzz/TARGET, or in $CORPUS.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
target=${1:?name a target: checkpoint, deck, hpl_dat, machine, records, tables or units}
build=$root/build/fuzz
corpus=${CORPUS:-$build/$target}

declare -A sources=(
    [deck]='pic/deck*' [machine]='node/machine*' [records]='energy/import/record.c'
    [tables]='energy/import/* energy/green500/* base/unit_names.c' [units]='base/unit_names.c')

# Each word in the strings of the reader's source, and each name of a key.
dictionary() {
    cat "$root/tests/fuzz/words.dict"
    cd "$root/src"
    # shellcheck disable=SC2086 # the patterns are to be expanded
    grep -ohP '"\K[\w ()/|.\[\]-]{1,24}(?=")|^ *\{[A-Z]+\(\w+, \K\w+|(?<=[" ] |" )[a-z]{3,}(?= )' ${sources[$target]:-} /dev/null |
        sort -u | sed 's/.*/"&"/' || true
}

CC=clang-14 CXX=clang++-14 cmake -S "$root" -B "$build" -DMARTLET_TESTS=ON -DMARTLET_SANITIZE=ON -DMARTLET_FUZZ=ON \
    -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link >/dev/null
cmake --build "$build" --parallel "$(nproc)" --target "fuzz_$target"
mkdir -p "$corpus/inputs"
dictionary >"$corpus/dictionary"
cd "$corpus"
export ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0
export LSAN_OPTIONS=suppressions=$root/tests/support/shallow_leaks.supp:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1
exec "$build/tests/fuzz/fuzz_$target" -max_total_time=600 -timeout=25 -max_len=4096 -dict=dictionary \
    -seed_inputs="@$build/tests/fuzz/$target.seeds" "${@:2}" inputs
