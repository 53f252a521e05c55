/* A meter's readings of power, or of energy so far, from a table. */
#ifndef MARTLET_ENERGY_POWER_TRACE_H
#define MARTLET_ENERGY_POWER_TRACE_H

#include "energy/green500/timestamp.h"
#include "energy/import/columns.h"

typedef struct {
    double time, value; /* in seconds, and in watts or joules */
    int64_t row;
} trace_reading;

typedef struct {
    trace_reading *readings; /* in order of time; to be freed, even on failure */
    int64_t count;
    bool is_energy, has_zone;
    bool assumes_watts; /* nothing gave the unit */
    bool is_on_chip;    /* it is a trace of Martlet's own */
} power_trace;

typedef struct {
    column_choices columns;
    const char *unit; /* of the readings, if the user gave it */
    time_zone zone;
} trace_options;

martlet_status power_trace_read(const char *path, const trace_options *options, power_trace *trace);

#endif
