/* Runs an MPI program, or a pattern, on a simulated machine. */
#ifndef MARTLET_SIM_SIMULATION_H
#define MARTLET_SIM_SIMULATION_H

#include "sim/engine/peers.h"
#include "sim/engine/rank.h"
#include "sim/linked/hooks.h"
#include "sim/power/chunks.h"

typedef enum {
    PATTERN_BRUCK,
    PATTERN_SPREAD,
    PATTERN_HALO,
    PATTERN_ALLREDUCE,
    PATTERN_PING_PONG,
    PATTERN_RANDOM_RING,
    PATTERN_PAIRWISE,
    PATTERN_SHIFT,
    PATTERN_COUNT
} pattern_kind;

typedef struct {
    pattern_kind kind;
    int64_t bytes, repeats;
    double gap;       /* seconds of compute before each round */
    int64_t distance; /* of a shift, in ranks; 0 for the default */
    uint32_t seed;
} sim_pattern;

typedef struct {
    double seconds; /* simulated */
    int64_t packet_hops;
} sim_progress;

typedef struct {
    double seconds;           /* until the last rank ends */
    double spent[TIME_KINDS]; /* the mean over ranks */
    double node_joules;       /* NaN with no model */
    network_summary network;
} sim_result;

/* Any function may be NULL, if it is so in every process. A failure from any of them ends the run. */
typedef struct {
    /* Between events, in every process. The rest are called in the first alone, in this order. */
    martlet_status (*progress)(void *context, sim_progress so_far);
    martlet_status (*begin)(void *context, const network_topology *topology); /* which lasts until `end` */
    chunk_observer *chunk;
    martlet_status (*rank)(void *context, int32_t rank, int32_t node, const double seconds[TIME_KINDS]);
    martlet_status (*link)(void *context, const link_load *link);
    martlet_status (*end)(void *context, const sim_result *result);
    void *context;
} sim_observer;

typedef struct {
    sim_job job;
    const char *const *arguments; /* the program and its arguments, and then NULL; or NULL, for the pattern */
    program_main *entry;          /* if the program is in memory already */
    sim_pattern pattern;
    sim_observer observer;
    sim_peers peers;     /* zeros for one process; several need the packet model */
    bool shares_compute; /* with the other runs of its sweep: the first is measured, and the rest replay it */
} sim_request;

/*
 * Collective. Returns an exit status: 0, a martlet_status, or the program's own. The message then says what happened.
 * The result holds in the first process alone.
 */
SIM_EXPORT int simulation_run_job(const sim_request *request, sim_result *result);

/* After the last run that shares its compute. */
SIM_EXPORT void simulation_forget_compute(void);

/*
 * For a program in memory whose polls are free (`mpi.poll` is 0), between two rounds of them. Waits for a message to
 * move, for so long at most; or not at all if one has moved since the last call. Returns how long the messages that
 * have set out to this rank from within its node since then take to copy.
 */
SIM_EXPORT double simulation_idle(double seconds);

#endif
