# shellcheck shell=bash
# A replayed machine, in the test's own folder. No test reads this machine's counters or sets its clocks.
export MARTLET_SYSFS=sys STAND_IN_GPUS=gpus XDG_STATE_HOME=state LD_LIBRARY_PATH=$BUILD/tests/stand_ins

# put FILE VALUE: whole or not at all, since a meter may be reading.
put() {
    echo "$2" >"$1.new"
    mv "$1.new" "$1"
}

# For a metered program, whose parent is martlet's keeper.
signal_martlet() {
    kill "-$1" "$(cut -d ' ' -f 4 /proc/$PPID/stat)"
}
export -f signal_martlet

# A package whose counter wraps at 1000 J.
make_package() {
    local zone=sys/class/powercap/intel-rapl:0
    mkdir -p $zone
    echo package-0 >$zone/name
    echo 1000000000 >$zone/max_energy_range_uj
    echo 900000000 >$zone/energy_uj
}

# spend JOULES, a whole number.
spend() {
    local counter=$MARTLET_SYSFS/class/powercap/intel-rapl:0/energy_uj
    put "$counter" $((($(<"$counter") + $1 * 1000000) % 1000000000))
}
export -f put spend

write_machine() {
    echo 'node { count = 1, cpu = { cores = 4, clock = param("clock", "2 GHz"), power = { w0 = param("w0", 100), w1 = 1, w2 = 2 } } }' \
        >machine.lua
}
