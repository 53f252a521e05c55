#include "energy/trace.h"

#include "base/host_clock.h"
#include "base/text_file.h"

#include <csv.h>
#include <math.h>

martlet_status trace_open(const char *path, energy_trace *trace)
{
    *trace = (energy_trace){0};
    if (!path)
        return MARTLET_OK;
    if (text_file_is_foreign(path, TRACE_TITLE) && !output_file_is_stream(path))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the trace will not replace \"%s\", which is not one; name another file",
                            path);
    MARTLET_TRY(output_file_check(path));
    MARTLET_TRY(output_file_open_path(path, &trace->output));
    fputs(TRACE_TITLE "\nunix time [s],seconds,energy [J],power [W]", trace->output.file);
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
    FILE *file = trace->output.file;
    if (!file)
        return;
    if (!trace->has_header)
        write_domain_names(file, so_far);
    trace->has_header = true;
    fprintf(file, "%.4f,%.4f", clock_seconds(CLOCK_REALTIME), so_far->seconds);
    write_value(file, so_far->joules);
    write_value(file, (so_far->joules - trace->last_joules) / (so_far->seconds - trace->last_seconds));
    for (int i = 0; i < so_far->domain_count; i++)
        write_value(file, so_far->domains[i].joules);
    fputc('\n', file);
    if (output_file_commit(&trace->output) != MARTLET_OK) { /* the program is not given up for the sake of its trace */
        snprintf(trace->failure, sizeof trace->failure, "%s", martlet_message());
        output_file_close(&trace->output, MARTLET_FAILED);
    }
    if (isfinite(so_far->joules))
        trace->last_seconds = so_far->seconds, trace->last_joules = so_far->joules;
}

meter_sink trace_sink(energy_trace *trace)
{
    return trace->output.file ? (meter_sink){write_row, trace} : (meter_sink){0};
}

martlet_status trace_close(energy_trace *trace, martlet_status so_far)
{
    if (so_far == MARTLET_OK && *trace->failure)
        return MARTLET_FAIL(MARTLET_FAILED, "%s", trace->failure);
    if (trace->output.file && !trace->has_header)
        fputc('\n', trace->output.file);
    return output_file_close(&trace->output, so_far);
}
