# shellcheck shell=bash disable=SC2154
# Cases of width.sh: libmartlet, through entry_points.c.

# call USUAL_SIZE TIME_POWER MEMORY_POWER JOB [WORD], after any words in $launcher.
call() {
    local size libraries
    size=$(odd "$1" "$2")
    libraries=$(dirname "$(realpath "$martlet")")/../lib
    [[ -e $work/library ]] || mpicc -O2 -I"$bench/../include" "$bench/entry_points.c" -o "$work/library" \
        -L"$libraries" -Wl,-rpath,"$libraries" -lmartlet
    # shellcheck disable=SC2086
    timed "$size ^ $2" "$size ^ $3" ${launcher:-} "$work/library" "$4" "$size" "${@:5}"
}

case_library_solve() { call 2901 3 2 solve; }
case_library_two_ranks() { launcher='mpirun -np 2' call 2901 3 2 solve; }
case_library_mixed() { call 2901 3 2 solve_mixed; }
case_library_fill() { call 2901 3 2 solve_filled; }
case_library_benchmark() { call 2901 3 2 solve_benchmark; }
case_library_many_solves() { call 1501 1 0 solve_many; }
case_library_plasma() { call 25 3 3 plasma "$bench/width/plasma.lua"; }

case_library_meter() {
    replay_counters 4
    call 75 1 1 meter
}
