/* A file of runs in any format; or, if it has a form feed, a meter's trace before that and HPL's log after it. */
#include "energy/green500/green500.h"
#include "fuzz/harness.h"
#include "fuzz/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void evaluate(const power_trace *trace, core_phase phase, time_zone zone)
{
    phase.from = timestamp_in_zone(phase.from, zone);
    phase.to = timestamp_in_zone(phase.to, zone);
    green500_result result;
    if (accepted(green500_evaluate(trace, &phase, &result)))
        REQUIRE(isfinite(result.watts) && result.watts > 0 && result.readings >= 2);
}

static void read_trace_and_log(const uint8_t *data, size_t size, size_t trace_size)
{
    static const trace_options choices[] = {{.zone = {ZONE_FIXED, 7200}}, {.unit = "kWh"}, {.unit = "kW"}};
    const trace_options *options = &choices[size % 3];
    power_trace trace;
    hpl_log log;
    bool has_trace = accepted(power_trace_read(input_as_file(data, trace_size), options, &trace));
    bool has_log = accepted(hpl_log_read(input_as_file(data + trace_size, size - trace_size), &log));
    for (int64_t i = 0; has_trace && has_log && i < log.count; i++)
        evaluate(&trace, log.phases[i], options->zone);
    free(trace.readings);
    free(log.phases);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const import_options plain = {0};
    static const import_options choosy = {
        .columns.names = {[ROLE_TIME] = "time [ms]", [ROLE_SERIES] = "label", [ROLE_CLOCK] = ""},
        .conditions = {"cores=2", "cores=4"},
        .condition_count = 2,
    };
    const uint8_t *form_feed = memchr(data, '\f', size);
    if (form_feed)
        read_trace_and_log(data, size, form_feed - data);
    else
        study_file(input_as_file(data, size), memmem(data, size, "label", 5) ? &choosy : &plain);
    return 0;
}
