/* Power over time: what each link did in each chunk, handed on as soon as the chunk is over. */
#ifndef MARTLET_SIM_POWER_CHUNKS_H
#define MARTLET_SIM_POWER_CHUNKS_H

#include "sim/network/network.h"

typedef struct {
    sim_time start, length;
    double network_joules, node_joules; /* NaN with no model */
    double link_busy_share, link_idle_share;
    const link_times *links; /* by port; all zeros for a port that leads nowhere */
} sim_chunk;

typedef martlet_status chunk_observer(void *context, const sim_chunk *chunk);

/* The observer is called in process 0 alone. */
void chunks_open(int tick_shift, chunk_observer *observer, void *context);
void chunks_close(void);

gap_listener chunks_note_gap;

/* Collective. Hands on each chunk that ends by `now`. All events before then must have run, and none after. */
void chunks_reach(sim_time now);

/* Collective. Hands on the rest, of which the last may be short. */
void chunks_finish(sim_time end);

#endif
