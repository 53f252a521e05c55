/* Which rank owns which tiles. */
#ifndef MARTLET_PIC_PARTITION_H
#define MARTLET_PIC_PARTITION_H

#include "base/arith.h"
#include "base/status.h"

#include <mpi.h>

/* Each rank owns a run of tile numbers. The same on every rank. */
typedef struct {
    int ranks;
    int64_t *first_tile; /* of each rank, and one entry past the last; release with free() */
} pic_partition;

/*
 * Collective. Gives every rank an equal share of the cost. Each passes the costs of a run of tiles, and those runs
 * follow each other in the order of the ranks.
 */
martlet_status partition_by_cost(MPI_Comm comm, const double *costs, int64_t count, pic_partition *partition);

int partition_owner(const pic_partition *partition, int64_t number);

static inline range partition_tiles(const pic_partition *partition, int rank)
{
    return (range){partition->first_tile[rank], partition->first_tile[rank + 1]};
}

#endif
