#include "energy/trace.h"

#include "base/host_clock.h"
#include "base/text_file.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <string.h>

martlet_status trace_open(const char *path, energy_trace *trace)
{
    *trace = (energy_trace){path};
    if (!path)
        return MARTLET_OK;
    if (text_file_is_foreign(path, TRACE_TITLE))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the trace will not replace \"%s\", which is not one; name another file",
                            path);
    trace->file = fopen(path, "we");
    if (!trace->file)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s: cannot write the trace: %s", path, strerror(errno));
    fputs(TRACE_TITLE "\nunix time [s],seconds,energy [J],power [W]", trace->file);
    return MARTLET_OK;
}

static void write_domain_names(FILE *file, const energy_reading *reading)
{
    for (int i = 0; i < reading->domain_count; i++) {
        char name[DOMAIN_NAME_BYTES + 8];
        fputc(',', file);
        csv_fwrite(file, name, snprintf(name, sizeof name, "%s [J]", reading->domains[i].name));
    }
    fputc('\n', file);
}

static void write_value(FILE *file, double value)
{
    fprintf(file, isfinite(value) ? ",%.3f" : ",", value);
}

static void write_row(void *context, const energy_reading *so_far)
{
    energy_trace *trace = context;
    if (!trace->has_header)
        write_domain_names(trace->file, so_far);
    trace->has_header = true;
    fprintf(trace->file, "%.4f,%.4f", clock_seconds(CLOCK_REALTIME), so_far->seconds);
    write_value(trace->file, so_far->joules);
    write_value(trace->file, (so_far->joules - trace->last_joules) / (so_far->seconds - trace->last_seconds));
    for (int i = 0; i < so_far->domain_count; i++)
        write_value(trace->file, so_far->domains[i].joules);
    fputc('\n', trace->file);
    fflush(trace->file); /* a job that is killed keeps its trace */
    if (isfinite(so_far->joules))
        trace->last_seconds = so_far->seconds, trace->last_joules = so_far->joules;
}

meter_sink trace_sink(energy_trace *trace)
{
    return trace->file ? (meter_sink){write_row, trace} : (meter_sink){0};
}

martlet_status trace_close(energy_trace *trace)
{
    FILE *file = trace->file;
    trace->file = NULL;
    if (!file)
        return MARTLET_OK;
    bool has_failed = (!trace->has_header && fputc('\n', file) == EOF) || ferror(file);
    if (fclose(file) != 0 || has_failed)
        return MARTLET_FAIL(MARTLET_FAILED, "%s: cannot write the trace", trace->path);
    return MARTLET_OK;
}
