/* A meter's time series, as CSV. */
#ifndef MARTLET_ENERGY_TRACE_H
#define MARTLET_ENERGY_TRACE_H

#include "energy/meter.h"

#include <stdio.h>

/* The first line, by which green500 knows that the readings are not a wall meter's. */
#define TRACE_TITLE "# Martlet's trace of a node's own counters"

typedef struct {
    const char *path;
    FILE *file; /* NULL if no trace was asked for */
    bool has_header;
    double last_seconds, last_joules;
} energy_trace;

/* `path` may be NULL. A file is replaced only if it is empty or a trace. */
martlet_status trace_open(const char *path, energy_trace *trace);
meter_sink trace_sink(energy_trace *trace);

/* After the meter is closed. */
martlet_status trace_close(energy_trace *trace);

#endif
