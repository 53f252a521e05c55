/* Measuring a job's ranks for Linpack, and saying how they compare. */
#ifndef MARTLET_CLI_LINPACK_RANKS_H
#define MARTLET_CLI_LINPACK_RANKS_H

#include "cli/linpack_options.h"
#include "cli/rank_summary.h"
#include "linpack/team.h"

enum { MOST_NAMED_RANKS = 20 };

/* Starts as zeros, but for the node's null communicator, and must stay at its address. */
typedef struct {
    lu_team team;
    rank_summary summary;
    int slow_count; /* the slowest of them are named */
    struct {
        rank_speed speed;
        char host[sizeof((rank_description){0}.host)];
    } slow[MOST_NAMED_RANKS];
} linpack_ranks;

/* Measures them, and fills in what the suite leaves open. Collective. Close the team even on failure. */
martlet_status linpack_ranks_open(const invocation *call, const linpack_settings *settings, lu_suite *suite,
                                  linpack_ranks *ranks);

void linpack_ranks_print(FILE *out, const linpack_ranks *ranks);
json_t *linpack_slow_ranks_json(const linpack_ranks *ranks);

#endif
