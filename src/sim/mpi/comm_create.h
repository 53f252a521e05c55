/* Making communicators from others. Both calls are collective over the parent. */
#ifndef MARTLET_SIM_MPI_COMM_CREATE_H
#define MARTLET_SIM_MPI_COMM_CREATE_H

#include "sim/mpi/communicator.h"

/* For the ranks in `members`, which ranks of the parent may give differently. NULL for those that are not in theirs. */
mpi_comm *comm_derive(mpi_comm *parent, const rank_set *members);

/* comm_split.c. NULL for the colour MPI_UNDEFINED, or one that only one of two groups has. */
mpi_comm *comm_split(mpi_comm *parent, int colour, int key);

#endif
