/* Error handlers. A window's is kept in its communicator. */
#ifndef MARTLET_SIM_MPI_ERRHANDLER_H
#define MARTLET_SIM_MPI_ERRHANDLER_H

#include "sim/mpi/communicator.h"

typedef struct mpi_errhandler mpi_errhandler;

/* Both take NULL, which stands for MPI_ERRORS_ARE_FATAL. */
mpi_errhandler *errhandler_retain(mpi_errhandler *handler);
void errhandler_release(mpi_errhandler *handler);

int errhandler_set(mpi_comm *comm, MPI_Errhandler handle);
MPI_Errhandler errhandler_get(const mpi_comm *comm);
/* With a code of the program's own. */
void errhandler_call(mpi_comm *comm, int code);

#endif
