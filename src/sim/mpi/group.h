/* Groups: handles to sets of ranks. */
#ifndef MARTLET_SIM_MPI_GROUP_H
#define MARTLET_SIM_MPI_GROUP_H

#include "sim/include/mpi.h"
#include "sim/mpi/rank_set.h"

/* The set is lent for as long as the program holds the handle. */
int group_find(MPI_Group handle, const rank_set **members);

/* Takes its own reference to the set. */
MPI_Group group_of(const rank_set *members);

#endif
