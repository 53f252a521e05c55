#include "pic/partition.h"

#include "base/memory.h"
#include "node/message.h"

/* A tile goes to the rank in whose equal share of the total its middle lies. Counting those gives the partition. */
martlet_status partition_by_cost(MPI_Comm comm, const double *costs, int64_t count, pic_partition *partition)
{
    int ranks = partition->ranks = comm_size(comm);
    MARTLET_TRY(message_agree(comm, MEMORY_NEW(partition->first_tile, ranks + 1)));
    int64_t *first_tile = partition->first_tile;
    double own = 0;
    for (int64_t i = 0; i < count; i++)
        own += costs[i];
    double before = 0;
    double total = 0;
    MPI_Scan(&own, &before, 1, MPI_DOUBLE, MPI_SUM, comm);
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, comm);
    before -= own;
    for (int64_t i = 0; i < count; i++) {
        first_tile[1 + clamp64((int64_t)((before + costs[i] / 2) / total * ranks), 0, ranks - 1)]++;
        before += costs[i];
    }
    MPI_Allreduce(MPI_IN_PLACE, first_tile, ranks + 1, MPI_INT64_T, MPI_SUM, comm);
    for (int rank = 0; rank < ranks; rank++)
        first_tile[rank + 1] += first_tile[rank];
    return MARTLET_OK;
}

int partition_owner(const pic_partition *partition, int64_t number)
{
    int owner = 0;
    for (int beyond = partition->ranks; beyond - owner > 1;) {
        int middle = (owner + beyond) / 2;
        *(partition->first_tile[middle] <= number ? &owner : &beyond) = middle;
    }
    return owner;
}
