/* Runs an MPI program, or a pattern, on a simulated machine. */
#ifndef MARTLET_SIM_SIMULATION_H
#define MARTLET_SIM_SIMULATION_H

#include "sim/engine/rank.h"
#include "sim/linked/hooks.h"
#include "sim/network/network.h"

typedef enum {
    PATTERN_BRUCK,
    PATTERN_SPREAD,
    PATTERN_HALO,
    PATTERN_ALLREDUCE,
    PATTERN_PING_PONG,
    PATTERN_RANDOM_RING,
    PATTERN_COUNT
} pattern_kind;

typedef struct {
    pattern_kind kind;
    int64_t bytes, repeats;
    uint32_t seed;
} sim_pattern;

typedef struct {
    double seconds; /* simulated */
    int64_t packet_hops;
} sim_progress;

/* Any function may be NULL. A failure from any of them ends the run. */
typedef struct {
    /* Between events, at least every few milliseconds of the simulator's own work. */
    martlet_status (*progress)(void *context, sim_progress so_far);
    /* At the end: each rank's time by kind, and each link that was used. */
    martlet_status (*rank)(void *context, int32_t rank, int32_t node, const double seconds[TIME_KINDS]);
    martlet_status (*link)(void *context, const link_load *link);
    void *context;
} sim_observer;

typedef struct {
    sim_job job;
    const char *const *arguments; /* the program and its arguments, and then NULL; or NULL, for the pattern */
    program_main *entry;          /* if the program is in memory already */
    sim_pattern pattern;
    sim_observer observer;
} sim_request;

typedef struct {
    double seconds;           /* until the last rank ends */
    double spent[TIME_KINDS]; /* the mean over ranks */
    network_summary network;
} sim_result;

/* Returns an exit status: 0, a martlet_status, or the program's own. The message then says what happened. */
SIM_EXPORT int simulation_run_job(const sim_request *request, sim_result *result);

#endif
