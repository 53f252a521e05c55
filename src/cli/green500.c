/* martlet green500: the mean power of Linpack's core phase, and the rules that its measurement meets. */
#include "energy/green500/green500.h"
#include "base/record.h"
#include "base/units.h"
#include "cli/command.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    trace_options trace;
    const char *log, *from, *to, *zone;
    core_phase phase; /* from --from, --to and --gflops */
} green500_settings;

typedef struct {
    const invocation *call;
    green500_settings *settings;
    power_trace trace;
    hpl_log log;
    json_t *record;
} green500_run;

static martlet_status take_log(const char *text, void *settings)
{
    ((green500_settings *)settings)->log = text;
    return MARTLET_OK;
}

static martlet_status take_from(const char *text, void *settings)
{
    green500_settings *chosen = settings;
    return timestamp_parse(chosen->from = text, &chosen->phase.from);
}

static martlet_status take_to(const char *text, void *settings)
{
    green500_settings *chosen = settings;
    return timestamp_parse(chosen->to = text, &chosen->phase.to);
}

static martlet_status take_zone(const char *text, void *settings)
{
    green500_settings *chosen = settings;
    return time_zone_parse(chosen->zone = text, &chosen->trace.zone);
}

static martlet_status take_gflops(const char *text, void *settings)
{
    double *gflops = &((green500_settings *)settings)->phase.gflops;
    MARTLET_TRY(units_parse_number(text, gflops));
    return *gflops > 0 ? MARTLET_OK : MARTLET_FAIL(MARTLET_BAD_INPUT, "the rate must be above 0");
}

static martlet_status take_unit(const char *text, void *settings)
{
    ((green500_settings *)settings)->trace.unit = text;
    return MARTLET_OK;
}

static martlet_status take_column(const char *text, void *settings)
{
    return columns_choose(&((green500_settings *)settings)->trace.columns, text);
}

static void print_result(const core_phase *phase, const green500_result *result)
{
    printf("Core phase : %.7g s, with %lld readings\n", result->seconds, (long long)result->readings);
    printf("Power      : %.6g kW\n", result->watts / 1e3);
    if (!isnan(phase->gflops))
        printf("Efficiency : %.5g GFLOP/s per watt, at %.6g GFLOP/s\n", phase->gflops / result->watts, phase->gflops);
    printf("\n%-6s %-7s %-46s %s\n", "Level", "Verdict", "Rule", "Found");
    for (const green500_rule *rule = result->rules; rule < result->rules + result->rule_count; rule++)
        printf("%-6d %-7s %-46s %s\n", rule->level, rule->is_met ? "met" : "NOT met", rule->text, rule->found);
    if (result->level > 0)
        printf("\nThe readings meet the timing rules of level %d.\n", result->level);
    else
        printf("\nThe readings meet no level.\n");
    printf(
        "A trace cannot show the meter's accuracy, its sampling rate, how much of the machine it covers, or the idle\n"
        "power. It must sit upstream of power conversion, so RAPL and NVML readings meet no level.\n");
}

static void record_result(json_t *record, const core_phase *phase, const green500_result *result)
{
    json_t *rules = json_object();
    for (const green500_rule *rule = result->rules; rule < result->rules + result->rule_count; rule++)
        json_object_set_new(rules, rule->name, json_boolean(rule->is_met));
    record_add_result(record, result->seconds,
                      RECORD_OBJECT({"joules", record_number(result->watts * result->seconds)},
                                    {"energy_origin", record_text("measured")}, {"watts", record_number(result->watts)},
                                    {"gflops", record_number(phase->gflops)},
                                    {"gflops_per_watt", record_number(phase->gflops / result->watts)},
                                    {"readings", json_integer(result->readings)},
                                    {"level", json_integer(result->level)}, {"rules", rules}));
}

static martlet_status report_phase(green500_run *run, core_phase phase)
{
    const green500_settings *settings = run->settings;
    phase.from = timestamp_in_zone(phase.from, settings->trace.zone);
    phase.to = timestamp_in_zone(phase.to, settings->trace.zone);
    phase.gflops = settings->phase.gflops > 0 ? settings->phase.gflops : phase.gflops;
    green500_result result;
    MARTLET_TRY(green500_evaluate(&run->trace, &phase, &result));
    if (run->log.count > 1)
        printf("%sTest       : line %d of %s\n", json_array_size(json_object_get(run->record, "results")) ? "\n" : "",
               phase.line, settings->log);
    print_result(&phase, &result);
    record_result(run->record, &phase, &result);
    return MARTLET_OK;
}

/* A trace need not cover every test of a log. */
static martlet_status report_log(green500_run *run)
{
    MARTLET_TRY(hpl_log_read(run->settings->log, &run->log));
    int64_t failures = 0;
    for (int64_t i = 0; i < run->log.count; i++) {
        martlet_status status = report_phase(run, run->log.phases[i]);
        if (status != MARTLET_OK && ++failures == run->log.count)
            return MARTLET_FAIL(status, "%s:%d: %s", run->settings->log, run->log.phases[i].line, martlet_message());
        if (status != MARTLET_OK)
            command_note(run->call, "The test of line %d is left out: %s.", run->log.phases[i].line, martlet_message());
    }
    return MARTLET_OK;
}

static martlet_status evaluate(green500_run *run)
{
    green500_settings *settings = run->settings;
    if (!settings->zone && getenv("TZ"))
        settings->trace.zone.kind = ZONE_LOCAL;
    MARTLET_TRY(power_trace_read(run->call->operand, &settings->trace, &run->trace));
    if (run->trace.assumes_watts)
        command_note(run->call, "The readings have no unit, and are taken as watts; --unit gives another.");
    json_t *input =
        RECORD_OBJECT({"trace", record_text(run->call->operand)}, {"log", record_text(settings->log)},
                      {"from", record_text(settings->from)}, {"to", record_text(settings->to)},
                      {"zone", record_text(settings->zone ? settings->zone : getenv("TZ"))},
                      {"unit", record_text(settings->trace.unit)}, {"columns", columns_json(&settings->trace.columns)});
    run->record = record_create("green500", NULL, input);
    MARTLET_TRY(settings->log ? report_log(run)
                              : report_phase(run, (core_phase){settings->phase.from, settings->phase.to, NAN}));
    return command_save(run->call, run->record);
}

static martlet_status run_green500(const invocation *call, void *settings)
{
    const green500_settings *chosen = settings;
    if (!call->operand || (chosen->log ? chosen->from || chosen->to : !chosen->from || !chosen->to))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "name a trace, and either --log or both --from and --to");
    green500_run run = {call, settings};
    martlet_status status = call->is_root ? evaluate(&run) : MARTLET_OK;
    free(run.trace.readings);
    free(run.log.phases);
    json_decref(run.record);
    return status;
}

const command green500_command = {
    .name = "green500",
    .operand = "TRACE",
    .examples = "  martlet green500 power.csv --log HPL.out --zone +02:00\n"
                "  martlet green500 pdu.csv --unit kWh --from '2021-05-27 16:32:41Z' --to '2021-05-27 16:39:33Z'\n",
    .options =
        (const command_option[]){
            {"log", "HPL.out", "take the core phase and the rate from HPL's output", take_log},
            {"from", "TIME", "the start of the core phase", take_from},
            {"to", "TIME", "its end", take_to},
            {"gflops", "RATE", "the rate, in GFLOP/s (default: the log's)", take_gflops},
            {"zone", "ZONE", "of times that state none: +02:00, UTC or local (default: TZ's, if that is set)",
             take_zone},
            {"unit", "UNIT", "of the readings, such as kW or kWh (default: the header's)", take_unit},
            {"column", "ROLE=NAME", "name the column of time, power or energy", take_column},
            {0},
        },
    .settings_bytes = sizeof(green500_settings),
    .takes_no_threads = true,
    .avoids_mpi = true,
    .run = run_green500,
};
