#include "energy/sweep/sweep.h"

#include "base/arith.h"
#include "base/ending_signals.h"
#include "base/record.h"
#include "energy/reading_json.h"
#include "energy/sweep/template.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

martlet_status sweep_begin(sweep_runner *sweep)
{
    signals_hold(&sweep->signal_mask);
    sweep->holds_signals = true;
    return meter_open(sweep->sysfs, (meter_sink){0}, &sweep->meter);
}

martlet_status sweep_end(sweep_runner *sweep)
{
    martlet_status status = clocks_close(&sweep->plan.control);
    meter_close(sweep->meter);
    if (sweep->holds_signals && template_has(sweep->request->program, "{record}"))
        unlink(sweep->log.run_path);
    sweep->meter = NULL;
    if (sweep->holds_signals)
        signals_release(&sweep->signal_mask);
    sweep->holds_signals = false;
    return status;
}

static void watch_clock(void *context)
{
    sweep_runner *sweep = context;
    if (sweep->plan.control.nvml)
        clocks_sample_gpu(&sweep->plan.control, &sweep->watch);
    else
        clock_watch_sample(&sweep->watch);
}

static martlet_status check_not_interrupted(sweep_runner *sweep, int signal_number)
{
    sweep->interruption = signal_number;
    if (signal_number != 0)
        return MARTLET_FAIL(MARTLET_FAILED, "stopped by %s; the same command goes on from here",
                            ending_signal_name(signal_number));
    return MARTLET_OK;
}

static martlet_status run_metered(sweep_runner *sweep, sweep_point point, char **words)
{
    char threads[32];
    snprintf(threads, sizeof threads, "%.0f", point.cores);
    setenv("OMP_NUM_THREADS", threads, true);
    sweep->watch = (clock_watch){sweep->sysfs, sweep_plan_cpus(&sweep->plan, point.cores)};
    child_options options = {(const char *const *)words, &sweep->signal_mask, &sweep->watch.cpus,
                             sweep->log.output_path,     watch_clock,         sweep};
    child_outcome outcome;
    meter_tally mark;
    meter_mark(sweep->meter, &mark);
    MARTLET_TRY(child_run(&options, &outcome));
    meter_read_since(sweep->meter, &mark, &sweep->reading);
    MARTLET_TRY(check_not_interrupted(sweep, outcome.interruption ? outcome.interruption : signals_take(0)));
    if (outcome.exit_status != 0)
        return MARTLET_FAIL(MARTLET_FAILED, "the command failed with status %d on %s cores; its output is in %s",
                            outcome.exit_status, threads, sweep->log.output_path);
    modelled_fill(sweep->machine, (node_activity){0, outcome.cpu_seconds, point.ghz}, &sweep->reading);
    return MARTLET_OK;
}

/* The command's own record knows of other nodes, and of the part of its run that is worth timing. */
static martlet_status log_own_record(sweep_runner *sweep, sweep_point point)
{
    static const char *const kept[] = {"joules",  "origin",   "energy_origin", "watts",   "ghz",   "nodes",
                                       "domains", "left_out", "faults",        "partial", "coarse"};
    json_t *record = json_load_file(sweep->log.run_path, 0, NULL);
    json_t *results = json_object_get(record, "results");
    json_t *result = json_array_size(results) == 1 ? json_array_get(results, 0) : NULL;
    double seconds = json_number_value(json_object_get(result, "seconds"));
    json_t *keys = RECORD_OBJECT(
        {"ghz", record_number(template_sets_clock(sweep->request->program) ? NAN : clock_watch_mean(&sweep->watch))});
    for (int i = 0; i < COUNT_OF(kept); i++)
        json_object_set(keys, kept[i], json_object_get(result, kept[i]));
    json_decref(record);
    sweep->reading.nodes = 0;
    if (seconds > 0)
        return sweep_log_add(&sweep->log, point, seconds, keys);
    json_decref(keys);
    return MARTLET_FAIL(MARTLET_FAILED, "the command left no record of one result at {record}, which is %s",
                        sweep->log.run_path);
}

martlet_status sweep_measure(sweep_runner *sweep, sweep_point point)
{
    const char *const *program = sweep->request->program;
    bool has_own_record = template_has(program, "{record}");
    MARTLET_TRY(check_not_interrupted(sweep, signals_take(0)));
    if (sweep->plan.sets_clock)
        MARTLET_TRY(clocks_set(&sweep->plan.control, point.ghz));
    if (has_own_record)
        unlink(sweep->log.run_path);
    char **words = NULL;
    martlet_status status =
        template_fill(program, (template_values){point.cores, point.ghz, sweep->log.run_path}, &words);
    if (status == MARTLET_OK)
        status = run_metered(sweep, point, words);
    template_release(words);
    MARTLET_TRY(status);
    if (has_own_record)
        return log_own_record(sweep, point);
    json_t *keys = RECORD_OBJECT({"ghz", record_number(clock_watch_mean(&sweep->watch))});
    return sweep_log_add(&sweep->log, point, sweep->reading.seconds, reading_into_json(&sweep->reading, keys));
}
