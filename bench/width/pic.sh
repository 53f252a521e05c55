# shellcheck shell=bash disable=SC2154
# Cases of width.sh: the plasma code.

# plasma CELLS_EACH_WAY DIMS FEATURE [OPTION...], after any words in $launcher.
plasma() {
    # shellcheck disable=SC2086
    timed "$1 ^ $2" "$1 ^ $2" ${launcher:-} "$martlet" pic "$bench/width/plasma.lua" --set "n=$1" --set "dims=$2" \
        --set "feature=$3" "${@:4}"
}

plasma_with_isa() {
    if has_isa "$1"; then launcher="env MARTLET_ISA=$1" plasma "$(odd "$2" 3)" 3 none; fi
}

case_pic_1d() { plasma "$(odd 30001)" 1 none; }
case_pic_2d() { plasma "$(odd 173 2)" 2 none; }
case_pic_3d_avx512() { plasma_with_isa avx512 31; }
case_pic_3d_avx2() { plasma_with_isa avx2 31; }
case_pic_3d_neon() { plasma_with_isa neon 25; }
case_pic_3d_baseline() { plasma_with_isa baseline 25; }
case_pic_two_ranks() { launcher='mpirun -np 2' plasma "$(odd 31 3)" 3 none --threads 1; }
case_pic_prime_1d() { plasma "$(prime 10001)" 1 charged; }
case_pic_prime_2d() { plasma "$(prime 251 2)" 2 charged; }
case_pic_prime_3d() { plasma "$(prime 37 3)" 3 charged; }
case_pic_slab() { plasma "$(odd 37 3)" 3 slab; }
case_pic_profiles() { plasma "$(odd 25 3)" 3 profiles; }
case_pic_juttner() { plasma "$(odd 27 3)" 3 juttner; }
case_pic_quadratic() { plasma "$(odd 21 3)" 3 quadratic; }
case_pic_laser() { plasma "$(odd 173 2)" 2 laser; }
case_pic_window() { plasma "$(odd 173 2)" 2 window; }
case_pic_species() { plasma "$(odd 25 3)" 3 species; }
case_pic_collisions() { plasma "$(odd 25 3)" 3 collisions; }
case_pic_history() { plasma "$(odd 25 3)" 3 history; }
case_pic_openpmd() { plasma "$(odd 25 3)" 3 openpmd; }
case_pic_figures() { plasma "$(odd 173 2)" 2 figures; }
case_pic_checkpoint() { plasma "$(odd 27 3)" 3 checkpoint; }
case_pic_dry_run() { plasma "$(odd 101 3)" 3 profiles --dry-run; }

case_pic_restart() {
    local cells
    cells=$(odd 27 3)
    "$martlet" pic "$bench/width/plasma.lua" --set "n=$cells" --set feature=checkpoint --quiet >/dev/null
    rm plasma.out/checkpoints/step_*21.ckpt
    plasma "$cells" 3 checkpoint --restart
}
