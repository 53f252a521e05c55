/* A library with a constructor and globals, which is also a profiling layer. */
#include "library.h"

#include <mpi.h>

int barriers_counted;
static int steps;

__attribute__((constructor)) static void construct(void)
{
    steps = 10;
}

int step(void)
{
    return ++steps;
}

int MPI_Barrier(MPI_Comm comm)
{
    barriers_counted++;
    return PMPI_Barrier(comm);
}
