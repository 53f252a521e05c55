#!/usr/bin/env bash
# martlet energy, named regions, and the energy of the workloads.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/cli/replay.sh
source "$(dirname "$0")/replay.sh"

test_the_meter_follows_wraps_and_writes_a_trace() {
    make_package
    mkdir -p gpus/nvidia-0
    echo 5000 >gpus/nvidia-0/millijoules
    expect 0 martlet energy --trace trace.csv --json record.json -- \
        bash -c 'for _ in 1 2 3 4; do sleep 0.4; spend 700; done; put gpus/nvidia-0/millijoules 205000; echo done'
    has out '^done$'
    has out '^Energy   : 3 kJ at .*, measured$'
    has out '^gpu-0 +nvml +200 J .* yes$'
    record_has '.results[0] | .joules == 3000 and .domains == {"package-0": 2800, "gpu-0": 200}
        and .energy_origin == "measured" and (.watts * .seconds - 3000 | fabs) < 1e-6'
    [[ $(tail -n 1 trace.csv | cut -d , -f 3,5,6) == 3000.000,2800.000,200.000 ]] || fail 'the trace ends wrongly'
    expect 0 martlet green500 trace.csv --from 0 --to 99999999999
    has out "NOT met.*the node's own counters"
    echo precious >trace.csv
    expect 2 martlet energy --trace trace.csv -- true
    has trace.csv precious
}

test_without_a_source_energy_is_null_and_the_remedy_is_given() {
    expect 0 martlet energy --json record.json -- sleep 0.1
    record_has '.results[0] | .seconds >= 0.1 and .joules == null and .watts == null and .energy_origin == null'
    has err 'no counter was found.*--machine'
    make_package
    expect 0 martlet energy --json record.json -- sleep 0.3
    record_has '.results[0] | .joules == null and .faults == {"package-0": "stuck"}'
    has err 'package-0 is stuck'
    : >sys/class/powercap/intel-rapl:0/energy_uj
    expect 0 martlet energy -- true
    has err 'package-0 is unreadable. To read it: .*chmod'
}

test_a_machine_file_gives_a_figure_that_says_it_is_modelled() {
    write_machine
    expect 0 martlet energy --machine machine.lua --set w0=200 --json record.json -- sleep 0.3
    has out 'W, modelled$'
    record_has '.results[0] | .energy_origin == "modelled" and .watts >= 200 and .watts < 202'
    expect 0 martlet linpack --n 600 --threads 1 --machine machine.lua --json record.json
    has out '^Energy: .*modelled: .* GFLOP/s per watt'
    record_has '.results[0] | .energy_origin == "modelled" and .watts > 100 and .watts < 125
        and (.gflops_per_watt * .watts / .gflops - 1 | fabs) < 1e-9'
    echo 'node { count = 1 }' >machine.lua
    expect 2 martlet energy --machine machine.lua -- true
}

test_workloads_have_one_reader_on_a_node() {
    mkdir -p gpus/nvidia-0
    echo 250000 >gpus/nvidia-0/milliwatts
    expect 0 on_ranks 3 martlet linpack --n 300 --grid 1x2 --json record.json
    record_has '.results[0] | (.joules / .seconds - 250 | fabs) < 1e-6 and .energy_origin == "measured" and .nodes == 1'
    expect 0 on_ranks 2 martlet pic "$EXAMPLES/pic/langmuir/deck.lua" --json record.json
    has out 'nJ an advance'
    record_has '.results[0] | (.nanojoules_per_advance * .advances_per_second / 250e9 - 1 | fabs) < 1e-6'
}

test_the_programs_status_and_signals_pass_through() {
    expect 7 martlet energy --json record.json -- sh -c 'exit 7'
    record_has '.results[0].status == 7'
    expect 127 martlet energy -- ./absent
    expect 143 martlet energy -- bash -c 'signal_martlet TERM; exec sleep 30'
    has out '^Time '
    expect 2 martlet energy true
    ln -s "$(type -P true)" srun
    expect 0 martlet energy -- ./srun
    has err 'Only this node is metered'
}

test_an_mpi_program_keeps_its_mpi_and_its_node_is_counted_once() {
    mkdir -p gpus/nvidia-0
    echo 250000 >gpus/nvidia-0/milliwatts
    expect 0 on_ranks 2 martlet energy --json record.json -- martlet linpack --n 200
    has out '^ *Q +: +2 $'
    has_lines 1 out '^Time '
    record_has '.input.ranks == 2 and (.results[0].watts - 250 | fabs) < 1e-6'
    ! compgen -G '.martlet*' || fail 'the ranks left their folder behind'
}

test_nodes_and_their_regions_are_summed() {
    local rank
    for rank in 0 1 2 3; do
        mkdir -p gpus$((rank / 2))/nvidia-0
        echo $((100000 + (rank < 2 ? 0 : 50000))) >gpus$((rank / 2))/nvidia-0/milliwatts
    done
    for rank in 3 2 1 0; do
        PMI_RANK=$rank PMI_SIZE=4 STAND_IN_HOST=n$((rank / 2)) STAND_IN_GPUS=gpus$((rank / 2)) \
            energy_on_any_host --json record.json -- regions_example >>out 2>>err &
    done
    wait
    record_has '.results[0] | .nodes == 2 and .watts > 200 and .watts <= 250.001'
    # The example is not linked to play other hosts, so its four processes count as one node's.
    record_has '.results[0].regions | .sum.calls == 5 and .fill.calls == 1 and .sum.coarse
        and (.sum.joules / .sum.seconds | round | . == 100 or . == 150)'
    has out '^sum +5 '
}

run_tests
