#!/usr/bin/env bash
# Fits the energy model to a few settings of a full sweep, and judges it on all the others. Needs jq.
# Usage: bench/model.sh RUNS.csv 1,4,8,18 1,2,2.8    where the table has a header, and then cores, GHz, seconds and joules
runs=$(realpath "${1:?name a table of runs}")
cores=${2:?list the cores to fit to} clocks=${3:?list the clocks to fit to}
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

jq -Rn '[inputs | split(",")] | .[1:] | map(map(tonumber) | {cores: .[0], ghz: .[1], joules: .[3]})' <"$runs" >all.json
jq "map(select((.cores | IN($cores)) and (.ghz | IN($clocks)) | not))" all.json >unseen.json
mapfile -t options < <(jq -rn "(($cores) | \"--where=cores=\(.)\"), (($clocks) | \"--where=clock=\(.)\")"
    jq -r '.[] | "--at=\(.cores),\(.ghz)"' unseen.json)
sed '1s/.*/cores,clock,time,energy/' "$runs" >runs.csv
"$martlet" zplot runs.csv "${options[@]}" --quiet --json fit.json >/dev/null

# A recommendation between measured settings is judged by the nearest.
jq -r --slurpfile all all.json --slurpfile unseen unseen.json '
    def percent: . * 1000 | round / 10;
    .results[0] | .recommended as $choice
    | ([[.at, $unseen[0]] | transpose[] | .[0].joules / .[1].joules - 1 | fabs] | add / length) as $error
    | ($all[0] | min_by([(.cores - $choice.cores | fabs), (.ghz - $choice.ghz | fabs)]).joules / (map(.joules) | min) - 1) as $excess
    | "Fitted to \(.points | length) settings, the mean error of energy on \(.at | length) others is \($error | percent)%.",
      "It recommends \($choice.cores) cores at \($choice.ghz) GHz, which takes \($excess | percent)% more than the best."' fit.json
