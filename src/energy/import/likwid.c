/* The metric tables of likwid-perfctr and likwid-mpirun, drawn or as CSV: a row for each that has an energy. */
#include "energy/import/cell.h"
#include "energy/import/formats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int line, threads;
    double seconds, mhz, package, dram;
} likwid_run;

typedef struct {
    double sum, most;
    int count, positives;
} metric_values;

bool likwid_recognises(const char *text)
{
    return strstr(text, "Runtime (RDTSC) [s]");
}

/* A spreadsheet may have saved it again, with other separators and with quotes. */
static char *next_cell(char **line, char separator)
{
    char *cell = *line + strspn(*line, " ");
    char *quote = *cell == '"' ? strchr(++cell, '"') : NULL;
    *line = quote ? quote : cell;
    strsep(line, (char[]){separator, '\0'});
    for (char *end = cell + strlen(cell); end > cell && strchr(" \"", end[-1]);)
        *--end = '\0';
    return cell;
}

static metric_values read_values(char *line, char separator)
{
    metric_values values = {0};
    while (line) {
        const char *cell = next_cell(&line, separator);
        double value = cell_number(cell, separator == ';' && strchr(cell, ',') ? ',' : '.');
        values.count += !isnan(value) || strcmp(cell, "-") == 0;
        if (value > 0 && isfinite(value)) {
            values.sum += value;
            values.most = fmax(values.most, value);
            values.positives++;
        }
    }
    return values;
}

/* A socket's energy is given on one of its threads, and 0 on the rest. Rows of statistics have other names. */
static void take_metric(const char *name, metric_values values, likwid_run *run)
{
    if (strcmp(name, "Runtime (RDTSC) [s]") == 0)
        run->seconds = values.most, run->threads = values.count;
    else if (strcmp(name, "Clock [MHz]") == 0)
        run->mhz = 10 * round(values.sum / values.positives / 10); /* so that runs at one setting agree */
    else if (strcmp(name, "Energy [J]") == 0 || strcmp(name, "Energy PKG [J]") == 0)
        run->package = values.sum;
    else if (strcmp(name, "Energy DRAM [J]") == 0)
        run->dram = values.sum;
}

static void add_run(const likwid_run *run, const char *region, text_table *table)
{
    if (isnan(run->package))
        return;
    table_add_row(table, run->line);
    const double values[] = {run->threads, run->mhz, run->seconds, run->package > 0 ? run->package + run->dram : NAN,
                             run->package, run->dram};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        table_add_number(table, values[i]);
    table_add_text(table, region);
}

martlet_status likwid_read(char *text, text_table *table)
{
    *table = (text_table){table->path, .roles = {"cores", "clock [MHz]", "time [s]", "energy [J]", NULL, "region"}};
    table_add_header(table, (const char *[]){"cores", "clock [MHz]", "time [s]", "energy [J]", "package [J]",
                                             "dram [J]", "region", NULL});
    likwid_run run = {.package = NAN};
    const char *region = "";
    const char *next_region = "";
    for (int number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        char separator = line[strcspn(line, "|,;\t")];
        const char *name = next_cell(&line, separator);
        if (line && (!*name || strcmp(name, "TABLE") == 0))
            name = next_cell(&line, separator);
        if (strncmp(name, "Region ", 7) == 0 && strcmp(name, "Region Info") != 0 && line && strstr(line, "Group")) {
            next_region = name + 7;
        } else if (strncmp(name, "Region: ", 8) == 0) {
            next_region = name + 8;
        } else if (strcmp(name, "Metric") == 0) {
            add_run(&run, region, table);
            run = (likwid_run){number, .mhz = NAN, .package = NAN};
            region = next_region;
        } else {
            take_metric(name, read_values(line, separator), &run);
        }
    }
    add_run(&run, region, table);
    if (table->count == 1 && !table->fault)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: this LIKWID output has no \"Energy [J]\"; measure with -g ENERGY",
                            table->path);
    return MARTLET_OK;
}
