# shellcheck shell=bash disable=SC2154
# Cases of width.sh: Linpack, and the commands that look at the node.

has_isa() {
    MARTLET_ISA=$1 "$martlet" devices >/dev/null 2>&1
}

# solve USUAL_N COMMAND...
solve() {
    local n
    n=$(odd "$1" 3)
    timed "$n ^ 3" "$n ^ 2" "${@:2}" --n "$n"
}

solve_with_isa() {
    if has_isa "$1"; then solve "$2" env "MARTLET_ISA=$1" "$martlet" linpack; fi
}

case_linpack_avx512() { solve_with_isa avx512 3301; }
case_linpack_avx2() { solve_with_isa avx2 2601; }
case_linpack_neon() { solve_with_isa neon 2001; }
case_linpack_baseline() { solve_with_isa baseline 1701; }
case_linpack_mixed() { solve 3901 "$martlet" linpack --precision mixed; }
case_linpack_mxp() { solve 4501 "$martlet" linpack --precision mxp; }
case_linpack_odd_nb() { solve 3301 "$martlet" linpack --nb 101; }
case_linpack_1x2() { solve 3301 mpirun -np 2 "$martlet" linpack --grid 1x2 --threads 1; }
case_linpack_2x1() { solve 3301 mpirun -np 2 "$martlet" linpack --grid 2x1 --nb 211 --threads 1; }

# Many small tests from one file.
case_xhpl() {
    local count
    count=$(odd 2)
    sed -e "5s/.*/$count/; 6s/.*/$(seq -s ' ' 901 2 941)/; 7s/.*/3/; 8s/.*/37 64 150/" \
        -e '10,12s/.*/1/; 14s/.*/3/; 15s/.*/0 1 2/' "$bench/../examples/linpack/HPL.dat" >HPL.dat
    timed "$count" 1 "${martlet%/*}/xhpl"
}

case_devices() {
    local cores
    cores=$(odd 3)
    timed 1 1 env "HWLOC_SYNTHETIC=pack:2 l3:$cores core:4 pu:2" "$martlet" devices
}
