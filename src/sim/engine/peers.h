/*
 * The processes that share one simulation. They post parcels to each other, and all meet after every tick to deliver
 * them. A meeting is the only collective step, so a process that halts can end all the others at their next one.
 * A lone process does the same, with itself.
 */
#ifndef MARTLET_SIM_ENGINE_PEERS_H
#define MARTLET_SIM_ENGINE_PEERS_H

#include "sim/engine/time.h"

#include <stdbool.h>
#include <stddef.h>

/* What a process brings to a meeting, and what it learns there: the least tick, and the sum of each count. */
typedef struct {
    int64_t next_tick;
    int64_t packet_hops;
    int32_t unfinished_ranks;
    int32_t busy_networks;
    int32_t stall_votes;
} peers_news;

typedef struct {
    peers_news news;
    int64_t bytes; /* of parcels */
} peers_greeting;

/* The real MPI, which the simulator does not link. With a count of 1 the functions are never called. */
typedef struct {
    int index, count;
    void (*start_sending)(void *context, int to, const void *data, int64_t bytes);
    /* All to all. */
    void (*greet)(void *context, const peers_greeting *to_each, peers_greeting *from_each);
    void (*receive)(void *context, int from, void *data, int64_t bytes);
    void (*finish_sending)(void *context);
    void *context;
} sim_peers;

typedef enum {
    PARCEL_PACKET,
    PARCEL_CREDIT,
    PARCEL_MANIFEST,
    PARCEL_WAIT,
    PARCEL_TERMS,
    PARCEL_HALT,
    PARCEL_KINDS
} parcel_kind;

typedef void parcel_handler(const void *parcel, size_t bytes);

extern sim_peers peers __attribute__((visibility("hidden")));

void peers_open(sim_peers given);
void peers_close(void);
void peers_set_handler(parcel_kind kind, parcel_handler *handler);

/* Room for a parcel, aligned to 8 bytes, to fill at once. `tick` is that of the event that it causes, or NEVER. */
void *peers_post(int to, parcel_kind kind, size_t bytes, int64_t tick);

/* Collective. Delivers the parcels, by process and then in the order posted. Halts if any process has. */
peers_news peers_meet(peers_news own);

/* A meeting that finds the latest of the processes' times. */
sim_time peers_latest(sim_time own);

/* Collective. Adds every other process's values to those of process 0. */
void peers_sum(int64_t *values, int64_t count);

/* For a process that has halted: tells the others, unless they know. Returns the status that all agree on. */
int peers_spread_halt(int exit_status);

#endif
