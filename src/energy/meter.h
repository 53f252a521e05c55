/* One node's energy. A thread polls the counters, so that none wraps round unseen. */
#ifndef MARTLET_ENERGY_METER_H
#define MARTLET_ENERGY_METER_H

#include "base/status.h"
#include "energy/reading.h"

typedef struct energy_meter energy_meter;

/* What each domain has counted over some time. Tallies of separate times add. */
typedef struct {
    double seconds;
    double joules[MOST_DOMAINS];
    int lapses[MOST_DOMAINS]; /* times that the count was lost */
    int stalls[MOST_DOMAINS]; /* polls at which a counter that had been running stood still */
} meter_tally;

/* Gets the reading since the meter was opened, at each poll and from the polling thread. May be empty. */
typedef struct {
    void (*take)(void *context, const energy_reading *so_far);
    void *context;
} meter_sink;

/* A node with no source is no failure: its readings have no joules. */
martlet_status meter_open(const char *sysfs, meter_sink sink, energy_meter **meter);
void meter_close(energy_meter *meter);

/* Polls, and gives the tally since the meter was opened. Any thread may call it. */
void meter_mark(energy_meter *meter, meter_tally *mark);

/* Polls, and adds the time since a mark to a sum. */
void meter_add_since(energy_meter *meter, const meter_tally *mark, meter_tally *sum);

void meter_interpret(energy_meter *meter, const meter_tally *tally, energy_reading *reading);

/* The last two together, for a single span. */
void meter_read_since(energy_meter *meter, const meter_tally *mark, energy_reading *reading);

#endif
