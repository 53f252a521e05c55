/* The pivot exchange over one column of the grid, by MPI's own collectives. */
#ifndef MARTLET_LINPACK_PIVOT_EXCHANGE_H
#define MARTLET_LINPACK_PIVOT_EXCHANGE_H

#include "linpack/kernels.h"

#include <mpi.h>

typedef struct {
    lu_pivot_exchange calls;
    const lu_layout *layout;
    MPI_Comm column;
    MPI_Datatype candidate;
    MPI_Op keep_best;
} column_exchange;

/* A candidate always travels at the width of a whole block. */
column_exchange column_exchange_create(const lu_layout *layout, MPI_Comm column);
void column_exchange_destroy(column_exchange *exchange);

#endif
