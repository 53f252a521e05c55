/* The output of perf stat, plain or with -x, in any locale: a row for each run. */
#include "energy/import/cell.h"
#include "energy/import/formats.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Each is a sum over the run's lines, which may be by socket or by interval. */
typedef struct {
    int line;
    double package, dram, platform;
    double elapsed, duration, clocked; /* three sources of its time, the best first */
} perf_run;

bool perf_stat_recognises(const char *text)
{
    return strstr(text, "Joules") && strstr(text, "power/energy-");
}

static const char *back_over(const char *line, const char *at, const char *bytes)
{
    while (at > line && strchr(bytes, at[-1]))
        at--;
    return at;
}

static const char *back_to(const char *line, const char *at, char byte)
{
    while (at > line && at[-1] != byte)
        at--;
    return at;
}

/* Plain output sets its numbers off by two spaces or more, and may group their digits by one. */
static const char *start_of_plain(const char *line, const char *end)
{
    const char *start = back_to(line, end, ' ');
    while (start > line + 1 && isdigit((unsigned char)start[-2]) && strspn(start, "0123456789") == 3)
        start = back_to(line, start - 1, ' ');
    return start;
}

/*
 * The number just before a word; NaN if there is none. With -x, a decimal comma looks like the separator, so it is
 * read backwards: perf gives each such number decimals.
 */
static double number_before(const char *line, const char *word, bool has_decimals)
{
    const char *end = strstr(line, word);
    if (!end)
        return NAN;
    end = back_over(line, end, " \"");
    char separator = (char)(end > line && strchr(",;|:\t", end[-1]) ? *--end : ' ');
    if (end > line && end[-1] == '"')
        separator = *--end;
    const char *start = separator == ' ' ? start_of_plain(line, end) : back_to(line, end, separator);
    if (has_decimals && separator == ',' && start > line && !memchr(start, '.', end - start))
        start = back_to(line, start - 1, ',');
    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)(end - start), start);
    const char *last_mark = back_over(text, text + strlen(text), "0123456789");
    bool ends_in_comma = last_mark > text && last_mark[-1] == ',';
    return cell_number(text, ends_in_comma == has_decimals ? ',' : '.');
}

static void add_if_found(double *sum, double value)
{
    *sum += isfinite(value) ? value : 0;
}

/* The run time of an event is summed over sockets, so it is of no use here. */
static void take_time(const char *line, perf_run *run)
{
    if (*line == 'S' && line[1] != '0')
        return;
    add_if_found(&run->elapsed, number_before(line, strstr(line, "+-") ? "+-" : "seconds time", true) *
                                    (strstr(line, "time elapsed") ? 1 : NAN));
    if (strstr(line, "duration_time"))
        add_if_found(&run->duration, 1e-9 * number_before(line, "ns", false));
    add_if_found(&run->clocked, 1e-3 * number_before(line, "msec", true) / number_before(line, "CPUs utilized", true));
}

static martlet_status take_line(const char *line, int number, const char *path, perf_run *run)
{
    double *sum = NULL;
    if (strstr(line, "power/energy-pkg"))
        sum = &run->package;
    else if (strstr(line, "power/energy-ram"))
        sum = &run->dram;
    else if (strstr(line, "power/energy-psys"))
        sum = &run->platform;
    take_time(line, run);
    if (!sum || (sum != &run->package && strstr(line, "<not supported>")))
        return MARTLET_OK;
    double joules = number_before(line, "Joules", true);
    if (isnan(joules))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s:%d: perf did not count this energy; run it with -a, as root", path,
                            number);
    *sum += joules;
    run->line = number;
    return MARTLET_OK;
}

static martlet_status add_run(perf_run *run, text_table *table)
{
    if (run->line == 0)
        return MARTLET_OK;
    double seconds = run->elapsed > 0 ? run->elapsed : run->duration > 0 ? run->duration : run->clocked;
    if (seconds <= 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "%s:%d: the run's time is not given, since this event's is summed over sockets; add "
                            "-e duration_time",
                            table->path, run->line);
    table_add_row(table, run->line);
    table_add_number(table, seconds);
    table_add_number(table, run->package > 0 ? run->package + run->dram : run->platform);
    table_add_number(table, run->package);
    table_add_number(table, run->dram);
    *run = (perf_run){0};
    return MARTLET_OK;
}

martlet_status perf_stat_read(char *text, text_table *table)
{
    *table = (text_table){table->path, .roles = {[ROLE_TIME] = "time [s]", [ROLE_ENERGY] = "energy [J]"}};
    table_add_header(table, (const char *[]){"time [s]", "energy [J]", "package [J]", "dram [J]", NULL});
    perf_run run = {0};
    for (int number = 1; text; number++) {
        const char *line = strsep(&text, "\n");
        if (strstr(line, "# started on") || strstr(line, "Performance counter stats"))
            MARTLET_TRY(add_run(&run, table));
        else
            MARTLET_TRY(take_line(line, number, table->path, &run));
    }
    return add_run(&run, table);
}
