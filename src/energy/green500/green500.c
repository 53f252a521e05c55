#include "energy/green500/green500.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    const trace_reading *first, *last;
    double shortest, longest; /* of the intervals between them */
    double early, late;       /* the time from each end of the phase to its nearest reading */
} phase_readings;

typedef struct {
    char text[32];
} time_text;

static time_text format_time(double seconds, bool has_zone)
{
    time_text formatted = {""};
    time_t whole = (time_t)seconds;
    struct tm parts;
    if (gmtime_r(&whole, &parts))
        strftime(formatted.text, sizeof formatted.text, has_zone ? "%F %T UTC" : "%F %T", &parts);
    return formatted;
}

static martlet_status find_readings(const power_trace *trace, const core_phase *phase, phase_readings *inside)
{
    const trace_reading *last = trace->readings + trace->count - 1;
    *inside = (phase_readings){trace->readings, last, .shortest = INFINITY};
    while (inside->first <= last && inside->first->time < phase->from.seconds)
        inside->first++;
    while (inside->last > inside->first && inside->last->time > phase->to.seconds)
        inside->last--;
    if (inside->last <= inside->first)
        return MARTLET_FAIL(
            MARTLET_BAD_INPUT,
            "the core phase, from %s to %s, holds fewer than two readings; the trace runs from %s to %s",
            format_time(phase->from.seconds, trace->has_zone).text,
            format_time(phase->to.seconds, trace->has_zone).text,
            format_time(trace->readings->time, trace->has_zone).text, format_time(last->time, trace->has_zone).text);
    for (const trace_reading *reading = inside->first; reading < inside->last; reading++) {
        inside->shortest = fmin(inside->shortest, reading[1].time - reading->time);
        inside->longest = fmax(inside->longest, reading[1].time - reading->time);
    }
    inside->early = inside->first->time - phase->from.seconds;
    inside->late = phase->to.seconds - inside->last->time;
    return MARTLET_OK;
}

static double mean_watts(const power_trace *trace, const phase_readings *inside)
{
    if (trace->is_energy)
        return (inside->last->value - inside->first->value) / (inside->last->time - inside->first->time);
    double sum = 0;
    for (const trace_reading *reading = inside->first; reading <= inside->last; reading++)
        sum += reading->value;
    return sum / (double)(inside->last - inside->first + 1);
}

__attribute__((format(printf, 3, 4))) static void add_rule(green500_result *result, green500_rule rule,
                                                           const char *found, ...)
{
    va_list arguments;
    va_start(arguments, found);
    vsnprintf(rule.found, sizeof rule.found, found, arguments);
    va_end(arguments);
    result->rules[result->rule_count++] = rule;
    if (!rule.is_met && rule.level <= result->level)
        result->level = rule.level - 1;
}

static void apply_rules(const power_trace *trace, const core_phase *phase, const phase_readings *inside,
                        green500_result *result)
{
    double before = phase->from.seconds - trace->readings->time;
    double after = trace->readings[trace->count - 1].time - phase->to.seconds;
    bool is_covered = fmax(inside->early, inside->late) <= 1.01 * inside->longest;
    bool is_even = trace->is_energy || inside->longest <= 1.5 * inside->shortest;
    result->level = GREEN500_LEVELS;
    if (phase->has_failed)
        add_rule(result, (green500_rule){"residual", "HPL's check passes", 1, false}, "it failed");
    if (trace->is_on_chip)
        add_rule(result, (green500_rule){"meter", "The meter is upstream of power conversion", 1, false},
                 "these are the node's own counters");
    add_rule(result, (green500_rule){"duration", "The core phase lasts 60 s or more", 1, result->seconds >= 60},
             "%.0f s", result->seconds);
    add_rule(result, (green500_rule){"coverage", "Readings span the whole core phase", 1, is_covered},
             "they start %.3g s in, and end %.3g s early", inside->early, inside->late);
    add_rule(result,
             (green500_rule){"interval", "No interval is over 10% of it", 1, inside->longest <= 0.1 * result->seconds},
             "the longest is %.3g s", inside->longest);
    add_rule(result, (green500_rule){"regularity", "Power is read at even intervals, or energy is", 1, is_even},
             "%.3g s to %.3g s", inside->shortest, inside->longest);
    add_rule(result, (green500_rule){"readings", "10 readings or more lie in it", 2, result->readings >= 10}, "%lld",
             (long long)result->readings);
    add_rule(result, (green500_rule){"full_run", "Readings go on before and after it", 2, before > 0 && after > 0},
             "%.0f s before, %.0f s after", fmax(before, 0), fmax(after, 0));
    add_rule(result, (green500_rule){"energy", "The meter integrates energy", 3, trace->is_energy}, "it gives %s",
             trace->is_energy ? "energy" : "power");
    add_rule(
        result,
        (green500_rule){"ends", "At most 5 s are uncovered at each end", 3, fmax(inside->early, inside->late) <= 5},
        "%.3g s and %.3g s", inside->early, inside->late);
}

martlet_status green500_evaluate(const power_trace *trace, const core_phase *phase, green500_result *result)
{
    *result = (green500_result){.seconds = phase->to.seconds - phase->from.seconds};
    if (phase->from.has_zone != trace->has_zone || phase->to.has_zone != trace->has_zone)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "the times of the %s have no zone, but the others have; give it with --zone, as in "
                            "--zone +02:00 or --zone local",
                            trace->has_zone ? "core phase" : "trace");
    if (result->seconds <= 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the core phase must end after it starts");
    phase_readings inside;
    MARTLET_TRY(find_readings(trace, phase, &inside));
    result->readings = inside.last - inside.first + 1;
    result->watts = mean_watts(trace, &inside);
    if (result->watts <= 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the meter shows no energy in the core phase; it may be stuck");
    apply_rules(trace, phase, &inside, result);
    return MARTLET_OK;
}
