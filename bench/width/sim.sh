# shellcheck shell=bash disable=SC2154
# Cases of width.sh: the simulator, and the commands that are built on it.
machines=$bench/../examples/machines

case_cc() {
    local functions
    functions=$(odd 41)
    seq "$functions" | awk '
        BEGIN { print "#include <mpi.h>\nint main(void) { return 0; }" }
        { printf "int send_%d(double *x) { return MPI_Send(x, %d, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD); }\n", $1, $1 }' >app.c
    timed "$functions" 1 "$martlet" cc -O2 app.c -o app
}

# on_torus USUAL_SIDE POWER OPTION...: the job grows as that power of the side, and SIDE in an option stands for it.
on_torus() {
    local side options=("${@:3}")
    side=$(odd "$1" "$2")
    timed "$side ^ $2" "$side ^ 3" "$martlet" sim "$machines/torus.lua" --set "x=$side" --set "y=$side" \
        --set "z=$side" --compute none "${options[@]//SIDE/$side}"
}

# on_tree USUAL_RANKS POWER OPTION...
on_tree() {
    local ranks
    ranks=$(odd "$1" "$2")
    echo 'network { topology = "fat-tree", radix = 36, bandwidth = "100 Gbit/s", hop_latency = "110 ns" }' >tree.lua
    timed "$ranks ^ $2 * log($ranks)" "$ranks ^ $2" "$martlet" sim tree.lua -n "$ranks" "${@:3}"
}

# on_dragonfly USUAL_H OPTION...: it has 2h^2 + 1 groups of 2h^2 nodes.
on_dragonfly() {
    local h
    h=$(odd "$1" 4)
    timed "$h ^ 4" "$h ^ 4" "$martlet" sim "$machines/dragonfly.lua" --set "h=$h" "${@:2}"
}

run_program() {
    [[ -e $work/workloads ]] || "$martlet" cc -O2 "$bench/workloads.c" -o "$work/workloads"
    on_torus "${@:1:2}" -- "$work/workloads" "${@:3}" SIDE SIDE SIDE
}

case_sim_torus() { on_torus 11 3 --pattern halo --bytes 50001 --repeat 7; }
case_sim_torus_adaptive() { on_torus 11 4 --pattern random-ring --bytes 150001 --set routing=adaptive; }
case_sim_torus_flows() { on_torus 13 4 --pattern random-ring --bytes 150001 --model flow; }
case_sim_tree() { on_tree 3001 1 --pattern allreduce --bytes 9001; }
case_sim_tree_spread() { on_tree 301 2 --pattern spread --bytes 3001; }
case_sim_tree_flows() { on_tree 3001 1 --pattern bruck --bytes 1001 --model flow; }
case_sim_dragonfly() { on_dragonfly 5 --pattern shift --bytes 300001; }
case_sim_dragonfly_flows() { on_dragonfly 5 --pattern random-ring --bytes 300001 --model flow; }
case_sim_program() { run_program 11 3 halo 5001; }
case_sim_out() { on_torus 11 3 --pattern halo --bytes 50001 --repeat 7 --gap 90us --set low_power_idle=true --out out; }

# Leaves here.lua in the scratch folder.
calibrate_once() {
    [[ -e $work/here.lua ]] || "$martlet" calibrate --quiet --memory 1MB -o "$work/here.lua" >/dev/null
}

case_calibrate() {
    local kilobytes
    kilobytes=$(odd 1201)
    timed "$kilobytes" "$kilobytes" "$martlet" calibrate --memory "$((kilobytes + 1000))kB" -o here.lua
}

case_predict_linpack() {
    local nodes
    nodes=$(odd 45)
    calibrate_once
    timed "$nodes * log($nodes + 1)" "$nodes" "$martlet" predict "$work/here.lua" linpack --set "nodes=$nodes" --sample 24
}

case_predict_pic() {
    local cells
    cells=$(odd 63 3)
    calibrate_once
    timed "$cells ^ 3" "$cells ^ 3" "$martlet" predict "$work/here.lua" pic "$bench/width/plasma.lua" --set "n=$cells" \
        --set "nodes=$(odd 51)" --sample 9
}

# Its full size takes minutes, and is made of the other cases.
case_survey() {
    if [[ $scale == 1 ]]; then timed 1 1 "$martlet" survey --quick; fi
}

case_report() {
    local copies
    copies=$(odd 101)
    calibrate_once
    "$martlet" predict "$work/here.lua" linpack --n 9001 --set nodes=1,3,7 --json one.json --quiet >/dev/null
    # shellcheck disable=SC2046
    timed "$copies" "$copies" "$martlet" report $(seq "$copies" | sed 's/.*/one.json/') -o report.html
}
