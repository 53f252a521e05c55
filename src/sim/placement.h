/* Which node each rank runs on. */
#ifndef MARTLET_SIM_PLACEMENT_H
#define MARTLET_SIM_PLACEMENT_H

#include "base/status.h"
#include "sim/linked/hooks.h"

typedef enum { PLACE_BLOCK, PLACE_CYCLIC, PLACE_RANDOM, PLACE_BY_FILE } placement_kind;

enum { SIM_MOST_RANKS = 1 << 24 };

/* Any of the three counts may be 0, and is then filled in from the others. */
typedef struct {
    placement_kind kind;
    int64_t nodes, ranks, ranks_per_node;
    uint32_t seed;
    const char *path; /* of a file with each rank's node */
    int32_t *node_of_rank;
} rank_placement;

/* Free `node_of_rank` afterwards, even on failure. */
SIM_EXPORT martlet_status sim_place_ranks(rank_placement *placement);

#endif
