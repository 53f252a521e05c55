/* Whether what a job's ranks are about to allocate will fit on their nodes. */
#ifndef MARTLET_NODE_MEMORY_FIT_H
#define MARTLET_NODE_MEMORY_FIT_H

#include "node/node.h"

/* What each node may give: a size, or if that is 0, a share of what it has free. */
typedef struct {
    double share, bytes;
} memory_budget;

/* On the node that is fullest, or most overfull. */
typedef struct {
    double needed, available;
    char source[32], host[128];
} memory_estimate;

/* Collective over `world`; all ranks get the same answer. */
memory_estimate memory_fit(const compute_node *node, MPI_Comm world, double own_bytes, memory_budget budget);

/* What a rank needs on its host, and on an accelerator that has this much room for it. */
typedef struct {
    double host, device, device_room;
} memory_need;

memory_estimate memory_fit_with_device(const compute_node *node, MPI_Comm world, memory_need need,
                                       memory_budget budget);

static inline bool memory_fits(memory_estimate estimate)
{
    return estimate.needed <= estimate.available;
}

#endif
