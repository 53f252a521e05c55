#!/usr/bin/env bash
# martlet green500, on made-up traces whose means are known.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"
unset TZ

# A reading every 10 s from 12:00:00 UTC on 1 June 2024: 100 kW, and 300 kW for the two minutes from 12:01:00.
write_traces() {
    awk 'BEGIN {
        print "Time,Total power (kW)" > "power.csv"
        print "timestamp;meter" > "energy.csv"
        for (t = 0; t <= 240; t += 10) {
            kw = t > 60 && t <= 180 ? 300 : 100
            kwh += kw * 10 / 3600
            printf "2024-06-01 14:%02d:%02d,%d\n", t / 60, t % 60, kw > "power.csv"
            line = sprintf("%d;%.6f", 1717243200 + t, 5000 + kwh)
            sub(/\./, ",", line)
            print line > "energy.csv"
        }
    }'
    printf '%s\r\n' 'WR11C2R4      100000   256     4     4             118.00             6.0000e+06' \
        'HPL_pdgesv() start time Sat Jun  1 14:01:06 2024' '' 'HPL_pdgesv() end time   Sat Jun  1 14:03:04 2024' >HPL.out
}

test_power_readings_inside_the_phase_are_averaged() {
    write_traces
    expect 0 martlet green500 power.csv --log HPL.out --json record.json
    has out '^Power      : 300 kW$'
    record_has '.results[0] | .watts == 300000 and .gflops_per_watt == 20 and .readings == 12 and .level == 2
        and .rules.energy == false'
    sed 's|2024-06-01|6/13/2024|; 1s/Total.*/sum/; 2s/,100/,/' power.csv >spreadsheet.csv
    expect 0 martlet green500 spreadsheet.csv --from '13/06/2024 14:01:06' --to '2024-06-13 14:03:04' --unit kW
    has out '^Power      : 300 kW$'
    awk -F '[ ,]' 'NR == 1 {print "Time,kW,Day"} NR > 1 {print $2 "," $3 "," $1}' power.csv >date-last.csv
    sed 's/ /\xc2\xa0/g; s/^/\x1b[32m/; s/\r/\x1b[0m/' HPL.out >pasted.out
    expect 0 martlet green500 date-last.csv --log pasted.out
    has out '^Power      : 300 kW$'
    (head -n 1 power.csv && tail -n +2 power.csv | tac) >newest-first.csv
    expect 0 martlet green500 newest-first.csv --from '2024-06-01 14:00:55' --to 2024-06-01T14:01:35 --json record.json
    record_has '.results[0] | .watts == 250000 and .level == 0 and .rules.duration == false and .gflops_per_watt == null'
}

test_an_energy_trace_needs_its_unit_and_the_logs_zone() {
    write_traces
    expect 2 martlet green500 energy.csv --log HPL.out --zone +02:00
    has err 'column "meter": it has no unit'
    expect 2 martlet green500 energy.csv --log HPL.out --unit kWh
    has err 'give it with --zone'
    expect 2 martlet green500 energy.csv --log HPL.out --unit kWh --zone UTC
    has err 'the trace runs from 2024-06-01 12:00:00 UTC'
    expect 0 martlet green500 energy.csv --log HPL.out --unit kWh --zone +02:00 --json record.json
    record_has '.results[0] | (.watts - 300000 | fabs) < 0.1 and .level == 3'
    TZ=CET-1CEST,M3.5.0,M10.5.0 expect 0 martlet green500 energy.csv --log HPL.out --unit kWh
    has out '^Power      : 300 kW$'
}

test_faults_of_the_run_or_the_trace_are_reported() {
    write_traces
    echo '||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= 1e9 ...... FAILED' >>HPL.out
    head -n 14 power.csv >short.csv
    expect 0 martlet green500 short.csv --log HPL.out --json record.json
    record_has '.results[0] | .level == 0 and .rules.residual == false and .rules.coverage == false'
    tail -n 1 power.csv >>short.csv
    tail -n 1 power.csv >>short.csv
    expect 2 martlet green500 short.csv --log HPL.out
    has err 'this time comes twice'
    sed 's|2024-06-01|01/06/2024|' power.csv >slashed.csv
    expect 2 martlet green500 slashed.csv --log HPL.out
    has err 'slashed.csv:2: column "Time": .* may have its day or its month first'
    expect 2 martlet green500 power.csv --log power.csv
}

run_tests
