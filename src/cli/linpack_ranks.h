/* Measuring a job's ranks for Linpack, and saying how they compare. */
#ifndef MARTLET_CLI_LINPACK_RANKS_H
#define MARTLET_CLI_LINPACK_RANKS_H

#include "cli/linpack_options.h"
#include "cli/rank_summary.h"

enum { MOST_NAMED_RANKS = 20 };

/* Starts as zeros, but for the node's null communicator, and must stay at its address. */
typedef struct {
    compute_node node;
    lu_engine engine;
    rank_summary summary;
    bool keeps_equal, is_steady;
    lu_job job;
    int slow_count; /* the slowest of them are named */
    struct {
        rank_speed speed;
        char host[sizeof((rank_description){0}.host)];
    } slow[MOST_NAMED_RANKS];
} linpack_ranks;

/* Collective. To be closed even on failure. */
martlet_status linpack_ranks_open(const invocation *call, const linpack_settings *settings, const lu_suite *suite,
                                  linpack_ranks *ranks);
/* Fills in what the suite leaves open. A resident matrix that would not fit is streamed instead. Collective. */
martlet_status linpack_ranks_plan(linpack_ranks *ranks, const linpack_settings *settings, lu_suite *suite);
void linpack_ranks_close(linpack_ranks *ranks);

void linpack_ranks_print(FILE *out, const linpack_ranks *ranks);
json_t *linpack_slow_ranks_json(const linpack_ranks *ranks);

#endif
