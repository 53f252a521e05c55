# shellcheck shell=bash disable=SC2154
# Cases of width.sh: the meter, and the readers of others' measurements.

# A replayed node with so many counters.
replay_counters() {
    local socket zone
    for ((socket = 0; socket < $1; socket++)); do
        zone=sys/class/powercap/intel-rapl:$socket
        mkdir -p $zone
        echo "package-$socket" >$zone/name
        echo 262143328850 >$zone/max_energy_range_uj
        echo 1000000 >$zone/energy_uj
    done
    export MARTLET_SYSFS=$PWD/sys
}

case_energy() {
    local counters
    counters=$(odd 7)
    replay_counters "$counters"
    timed "$counters" 1 "$martlet" energy --trace trace.csv --json energy.json -- sleep 0.2
}

case_sweep() {
    local repeats
    repeats=$(odd 3)
    echo 'node { cpu = { cores = 2, clock = "2 GHz", power = { w0 = 70, w1 = 1, w2 = 2 } } }' >node.lua
    timed "$repeats" 1 "$martlet" sweep --machine node.lua --cores 1 --clocks 1.1-2.9:0.3 --repeats "$repeats" \
        -- true '{ghz}'
}

# draw USUAL_RUNS SETTINGS HEAD ROW [TAIL]: ROW is the arguments of awk's printf, on a made-up run.
draw() {
    local runs
    runs=$(odd "$1")
    awk -v runs="$runs" -v settings="$2" -v head="$3" -v tail="${5:-}" 'BEGIN {
        printf "%s", head
        for (i = 0; i < runs; i++) {
            cores = 1 + i % settings % 47; ghz = 1 + int(i % settings / 47) * 0.03
            seconds = (20 + 900 / cores / ghz) * (1 + 0.02 * rand()); joules = seconds * (70 + cores * ghz * ghz)
            printf '"$4"'
        }
        print tail
    }' >runs.txt
    timed "$runs" "$runs" "$martlet" zplot runs.txt
}

table_row='"%d,%.2f,%.4f,%.2f\n", cores, ghz, seconds, joules'
case_zplot_table() { draw 9001 611 'cores,clock [GHz],time [s],energy [J]\n' "$table_row"; }
case_zplot_model() { draw 247 2491 'cores,clock [GHz],time [s],energy [J]\n' "$table_row"; }

case_zplot_record() {
    draw 9001 141 '{"format": 1, "command": "sweep", "results": [' \
        '"%s{\"cores\": %d, \"requested_ghz\": %.2f, \"seconds\": %f, \"joules\": %f}\n", i ? "," : "", cores, ghz,
        seconds, joules' ']}'
}

case_zplot_likwid() {
    draw 9001 141 '' '"Metric,HWThread 0\nRuntime (RDTSC) [s],%f\nClock [MHz],%f\nEnergy [J],%f\n", seconds, 1e3 * ghz,
        joules'
}

case_zplot_perf() {
    draw 9001 141 '' '"Performance counter stats\n  %.2f Joules power/energy-pkg/\n  %f seconds time elapsed\n", joules,
        seconds'
}

case_zplot_sacct() {
    draw 9001 141 'JobID|AllocCPUS|Elapsed|AveCPUFreq|ConsumedEnergy\n' \
        '"%d|%d|00:%02d:%02d|%.2fG|%.2fK\n", i + 1, cores, seconds / 60, seconds % 60, ghz, joules / 1e3'
}

case_zplot_kernel_tuner() {
    draw 9001 2491 '{"tune_params_keys": [], "tune_params": {"x": [0, 1], "nvml_gr_clock": [1, 2]}, "cache": {' \
        '"%s\"%d\": {\"x\": %d, \"nvml_gr_clock\": %d, \"time\": %f, \"nvml_power\": %f}\n", i ? "," : "", i, i,
        1e3 * ghz, seconds, joules / seconds' '}}'
}

# certify TIME: TIME is the arguments of awk's printf, on the seconds t since the start of 2024.
certify() {
    local readings
    readings=$(odd 190001)
    awk -v readings="$readings" 'BEGIN {
        print "time,power [kW]"
        for (t = 0; t < readings; t++) { printf '"$1"'; printf ",%.3f\n", 700 + 50 * rand() }
    }' >trace.csv
    timed "$readings" "$readings" "$martlet" green500 trace.csv --from 1704067300 --to $((1704067100 + readings))
}

case_green500_unix() { certify '"%d", 1704067200 + t'; }
case_green500_dates() { certify '"2024-01-%02d %02d:%02d:%02dZ", 1 + t / 86400, t / 3600 % 24, t / 60 % 60, t % 60'; }
