#!/usr/bin/env bash
# Runs the GEM reconnection challenge, and prints its reconnected flux and rate at each ion gyrotime.
#
#   bench/gem.sh [OPTIONS OF martlet pic]
#
# The flux is the range of the integral of By along the sheet's middle, in B0 di. The rate is its change over two
# gyrotimes, in B0 vA.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

"$martlet" pic "$bench/../examples/pic/harris/deck.lua" --quiet "$@" >&2
for ((step = 0; step <= 4500; step += 150)); do
    h5dump -y -w 1 -o by -d "/data/$step/meshes/B/y" -s 64,0 -c 1,256 "deck.out/openpmd/data_$step.h5" >/dev/null
    tr -d ' ,' <by | awk '{ sum += $1 * 0.5 / 2.5; most = sum > most ? sum : most; least = sum < least ? sum : least }
        END { print most - least }'
done | awk 'BEGIN { print "time flux rate" } { flux[NR] = $1; rate = NR > 2 ? ($1 - flux[NR - 2]) / 2 : 0
    peak = rate > peak ? rate : peak; printf "%d %.3f %.3f\n", NR - 1, $1, rate } END { printf "peak rate %.3f\n", peak }'
