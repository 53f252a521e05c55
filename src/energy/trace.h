/* A meter's time series, as CSV. */
#ifndef MARTLET_ENERGY_TRACE_H
#define MARTLET_ENERGY_TRACE_H

#include "base/output_file.h"
#include "energy/meter.h"

/* The first line, by which green500 knows that the readings are not a wall meter's. */
#define TRACE_TITLE "# Martlet's trace of a node's own counters"

typedef struct {
    output_file output; /* closed if no trace was asked for, or once a row has failed */
    char failure[STATUS_MESSAGE_BYTES];
    bool has_header;
    double last_seconds, last_joules;
} energy_trace;

/* `path` may be NULL. An earlier trace is set aside, and a file of another kind is refused. */
martlet_status trace_open(const char *path, energy_trace *trace);
meter_sink trace_sink(energy_trace *trace);

/* After the meter is closed. A failure in `so_far` is passed on. */
martlet_status trace_close(energy_trace *trace, martlet_status so_far);

#endif
