/* Info objects. The library takes no hints, so it only checks them. */
#ifndef MARTLET_SIM_MPI_INFO_H
#define MARTLET_SIM_MPI_INFO_H

#include "sim/include/mpi.h"

/* MPI_INFO_NULL is accepted. */
int info_check_hints(MPI_Info handle);

MPI_Info info_create_empty(void);

#endif
