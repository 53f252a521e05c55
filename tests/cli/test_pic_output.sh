#!/usr/bin/env bash
# What martlet pic writes besides its history, and how it survives being stopped.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# The sanitizer's slow, exact stacks cost more than all else here. Leaks are looked for only where it says so.
find_leaks=$ASAN_OPTIONS
export ASAN_OPTIONS=detect_leaks=0

# write_deck [LINE...]: a small warm plasma between walls, with more lines from line 7 on.
write_deck() {
    printf '%s\n' 'grid { cells = {24, 10, 6}, size = {4.8, 2, param("depth", 1.2)} }' \
        'time { steps = param("steps", 20) } history { every = 5 }' \
        'boundary { face = "x", fields = "conducting" }' \
        'species { name = "e", charge = -1, mass = 1, density = 0.5, per_cell = 4, thermal = 0.2, drift = {0, 0.3, 0} }' \
        'species { name = "i", charge = 1, mass = 9, density = 0.5, positions = "e" }' \
        'fields { B = function(x) return 0, 0, x end } units { wavelength = 0.8e-6 }' \
        "$@" >deck.lua
}

# numbers FILE DATASET: one on each line.
numbers() {
    h5dump -y -w 1 -m %.9g -o dump -d "$2" "$1" >/dev/null
    tr -d ' ,' <dump | grep .
}

# holds CONDITION: of the sum s and the count NR of the numbers on standard input.
holds() {
    awk -v what="$1" "{ s += \$1 } END { if (!($1)) { print \"s = \" s \", NR = \" NR; exit 1 } }" || fail "not so: $1"
}

checksum() {
    jq '.results[0].checksum' "$1"
}

test_openpmd_is_valid_right_and_the_same_from_any_ranks() {
    needs HDF5
    write_deck 'openpmd { every = 10, moments = true, particles = { { species = "e" },' \
        '    { species = "i", fraction = 0.25, from = {2.4} } } }'
    ASAN_OPTIONS=$find_leaks expect 0 martlet pic deck.lua --out one --figures
    expect 0 on_ranks 3 martlet pic deck.lua --out three
    local first=three/openpmd/data_0.h5 last=three/openpmd/data_20.h5
    [[ $(cd three/openpmd && echo *) == 'data_0.h5 data_10.h5 data_20.h5' ]] || fail 'the files are not at the right steps'
    expect 0 h5diff one/openpmd/data_20.h5 $last /data
    expect 0 "$OPENPMD_TOOLS/openPMD_check_h5" -i $last --EDPIC
    has out 'Result: 0 Errors'
    numbers $first /data/0/meshes/B/z | holds 'NR == 1440 && (s / NR - 2.4) ^ 2 < 1e-10'
    numbers $first /data/0/meshes/e_density | holds '(s / NR - 0.5) ^ 2 < 1e-4'
    numbers $first /data/0/meshes/J/y | holds '(s / NR + 0.5 * 0.27) ^ 2 < 4e-5'
    numbers $first /data/0/meshes/e_stress_zz | holds '(s / NR - 0.5 * 0.036) ^ 2 < 1e-6'
    # The critical density of 0.8 um is 1.742e27 a cubic metre, and the box is 11.52 (0.8 um / 2 pi)^3.
    numbers $last /data/20/particles/e/weighting | holds 'NR == 5760 && (s / 2.0711e7 - 1) ^ 2 < 1e-6'
    numbers $first /data/0/particles/i/position/x | holds 'NR > 650 && NR < 790 && (s / NR - 3.6) ^ 2 < 0.01'
    numbers $first /data/0/particles/e/id | sort -u >ids
    numbers $last /data/20/particles/e/id | sort | cmp - ids || fail 'the IDs are not stable and unique'
}

test_histograms_probes_and_figures() {
    write_deck 'histogram { name = "h", species = "e", every = 20, axes = { {"x", 0, 4.8, 2}, {"uy", -2, 2, 8} } }' \
        'probe { name = "p", at = {1.23, 1, 1} }'
    expect 0 on_ranks 2 martlet pic deck.lua --figures
    has deck.out/histogram_h.csv '^step,time,x,uy,number$'
    grep '^20,' deck.out/histogram_h.csv | cut -d , -f 5 | holds 'NR == 16 && (s - 5.76) ^ 2 < 1e-8'
    has deck.out/history.csv 'escaped_i,radiated,left_behind,energy_balance,probe_p_ex,.*,probe_p_bz$'
    has deck.out/history.csv '^0,.*,1\.2(3|300000[0-9]*|299999[0-9]*)$'
    local name
    for name in energy bz_20 phase_e_20 phase_i_20; do
        [[ -s deck.out/figures/$name.png ]] || fail "there is no figure $name"
    done
}

test_a_run_moves_between_devices_by_its_checkpoints() {
    needs HDF5
    needs OPENCL
    write_deck 'checkpoint { every = 10 } openpmd { every = 7 }'
    expect 0 martlet pic deck.lua --out whole
    expect 0 martlet pic deck.lua --set steps=10 --devices cpu,opencl:0
    expect 0 martlet pic deck.lua --restart --devices opencl:0 --device-memory 2MB --json record.json
    has out '^Device   : opencl:0'
    record_has '.input.devices == ["opencl:0"] and .results[0].gauss_error < 1e-4'
    expect 0 h5diff -d 1e-3 {whole,deck.out}/openpmd/data_20.h5 /data/20/meshes/E
    expect 1 martlet pic deck.lua --devices opencl:0 --device-memory 100kB
    has err 'out of memory'
}

test_a_fresh_run_sets_an_earlier_one_aside() {
    needs HDF5
    write_deck 'openpmd { every = 10 } checkpoint { every = 5 }'
    expect 0 martlet pic deck.lua
    expect 0 martlet pic deck.lua --set steps=3
    [[ $(cd deck.out && echo checkpoints*/* openpmd.1/*20*) == \
        'checkpoints.1/step_15.ckpt checkpoints.1/step_20.ckpt checkpoints/step_3.ckpt openpmd.1/data_20.h5' ]] ||
        fail "the folder has $(cd deck.out && echo */*)"
    expect 2 flock deck.out/.lock martlet pic deck.lua
    has err 'another run is writing there'
    expect 2 martlet pic deck.lua --restart --set depth=1.3
    has err 'differs from this deck in the grid'
    expect 2 martlet pic deck.lua --restart --out elsewhere
    has err 'no whole checkpoint'
}

test_a_damaged_checkpoint_gives_way_to_the_one_before() {
    write_deck 'checkpoint { every = 5 } histogram { name = "h", species = "e", every = 5, axes = { {"energy", 0, 1, 4} } }'
    expect 0 martlet pic deck.lua --out whole --json whole.json
    local newest=deck.out/checkpoints/step_20.ckpt place
    for place in 30 2720 90000 cut; do
        rm -rf deck.out && cp -r whole deck.out
        if [[ $place == cut ]]; then truncate -s -1 $newest; else printf '\x55\xAA' | dd of=$newest bs=1 seek=$place conv=notrunc 2>err; fi
        expect 0 martlet pic deck.lua --restart --json record.json
        has err 'step_20.ckpt is damaged'
        record_has ".results[0] | .first_step == 15 and .checksum == $(checksum whole.json)"
        cmp whole/history.csv deck.out/history.csv || fail 'the history differs'
        cmp whole/histogram_h.csv deck.out/histogram_h.csv || fail 'the histogram differs'
    done
}

test_a_full_disk_leaves_the_last_checkpoint_usable() {
    write_deck 'checkpoint { every = 10 }' 'if param("pmd", false) then openpmd { every = 1, moments = true } end'
    expect 0 martlet pic deck.lua --out whole --json whole.json
    expect 0 martlet pic deck.lua --set steps=10
    expect 1 with_room 100 martlet pic deck.lua --restart
    has err 'cannot write the checkpoint'
    if has_part HDF5; then
        expect 1 with_room 100 martlet pic deck.lua --restart --set pmd=true
        has err 'openpmd/unfinished: cannot write it'
    else
        expect 2 martlet pic deck.lua --restart --set pmd=true
        has err 'deck.lua:8: openpmd: .* built without HDF5'
        has_lines 0 out .
    fi
    expect 0 on_ranks 2 martlet pic deck.lua --restart --json record.json
    record_has ".results[0] | .first_step == 10 and .checksum == $(checksum whole.json)"
}

test_signals_and_the_clock_write_checkpoints() {
    write_deck 'checkpoint { interval = param("interval", "1000 s") }'
    martlet pic deck.lua --set steps=1e9 >out 2>err &
    local run=$! status=0
    await '[[ -s deck.out/history.csv ]]'
    kill -USR1 $run
    await 'compgen -G "deck.out/checkpoints/*.ckpt" >/dev/null'
    kill -TERM $run
    wait $run || status=$?
    ((status == 1)) || fail "it exited with $status"
    [[ -e deck.out/checkpoints/step_$(grep -oP 'SIGTERM at step \K[0-9]+' err).ckpt ]] || fail 'SIGTERM left no checkpoint'
    expect 0 martlet pic deck.lua --set steps=200 --set 'interval=1 ms' --out timed
    [[ $(echo timed/checkpoints/* | wc -w) == 2 ]] || fail 'the clock wrote no checkpoint'
}

# Nearly all of this run's time is spent in checkpoints. KILLS=50 makes a longer trial.
test_sigkill_at_random_moments_loses_nothing() {
    write_deck 'checkpoint { every = param("every", 1) }'
    expect 0 martlet pic deck.lua --set steps=1
    local kill run last
    RANDOM=1
    for ((kill = 0; kill < ${KILLS:-6}; kill++)); do
        : >out
        martlet pic deck.lua --restart --set steps=1e9 >out 2>err &
        run=$!
        await 'grep -q ^Restart out'
        sleep "0.0$((RANDOM % 40 + 10))"
        kill -KILL $run
        wait $run 2>/dev/null || true
        has_lines 0 err damaged
    done
    last=$(($(grep "^[0-9]" deck.out/history.csv | tail -n 2 | head -n 1 | cut -d , -f 1) + 20))
    expect 0 martlet pic deck.lua --set steps=$last --set every=1000000 --out whole --json whole.json
    ASAN_OPTIONS=$find_leaks expect 0 martlet pic deck.lua --set steps=$last --restart --json record.json
    record_has ".results[0].checksum == $(checksum whole.json)"
    # gauss_error is rounding, which depends on the order in which the charge was summed.
    cmp <(grep -v '^1,' deck.out/history.csv | cut -d , -f -11,13-) <(cut -d , -f -11,13- whole/history.csv) ||
        fail 'the history differs'
}

run_tests
