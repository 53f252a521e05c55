#!/usr/bin/env bash
# Linpack's accelerator options, on the delaying test plug-in, which needs no compiler.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

known_answer='.results[0] | .passed and (.norm_x - 2.7754205916667187 | fabs) < 1e-9'

test_the_placement_follows_what_fits() {
    expect 0 martlet linpack --n 100 --nb 16 --devices delaying:0 --threads 2 --json record.json
    record_has "$known_answer and .flops.cpu == 0 and .flops.other > 0"
    record_has '.input.first_rank.placement == "resident"'
    expect 0 martlet linpack --n 100 --nb 16 --devices delaying:0 --threads 2 --device-memory 80kB --json record.json
    record_has "$known_answer and .flops.cpu > 0 and .flops.other > 0"
    has out '^Matrix +: in host memory'
}

test_ranks_share_out_the_devices() {
    expect 0 on_ranks 2 martlet devices --devices cpu,delaying --device-memory 1MB --json record.json
    record_has '[.results[].accelerators[].index] | sort == [0, 1, 2]'
    expect 0 on_ranks 2 martlet linpack --n 100 --nb 16 --devices cpu,delaying:2 --device-memory 1MB --placement streamed \
        --precision mixed --json record.json
    record_has "$known_answer"
    record_has '.input.first_rank.accelerators[0] | .sharers == 2 and .memory_bytes == 5e5'
}

test_what_is_missing_or_too_small_is_named() {
    CUDA_VISIBLE_DEVICES='' expect 2 martlet linpack --devices cuda
    has err 'cuda.*(driver|plug-in)|no cuda device'
    OCL_ICD_VENDORS=$PWD expect 2 martlet linpack --devices opencl
    if has_part OPENCL; then
        has err 'no opencl device is here, or its driver is not installed'
    else
        has err 'this build has no "opencl" plug-in'
    fi
    expect 2 martlet linpack --n 1000 --devices delaying:0 --device-memory 1MB --placement resident
    has err 'needs .* which has .* on its accelerator'
    expect 1 martlet linpack --n 1000 --nb 500 --devices delaying:0 --device-memory 100kB
    has err 'delaying:0 .* is out of memory.*smaller NB'
}

run_tests
