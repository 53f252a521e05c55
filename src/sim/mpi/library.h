/* The simulated MPI library, as the rest of the simulator sees it. Programs see include/mpi.h. */
#ifndef MARTLET_SIM_MPI_LIBRARY_H
#define MARTLET_SIM_MPI_LIBRARY_H

#include <stdbool.h>

/* Before the first rank starts, and after the last has stopped or the job was halted. Closing twice is harmless. */
void mpi_library_open(void);
void mpi_library_close(void);

/* In every process, once all ranks have ended. Halts if they have left a fault behind that no one of them could see. */
void mpi_library_check_end(void);

/* Whether the running rank has called MPI_Init, but not MPI_Finalize. */
bool mpi_library_is_in_use(void);

#endif
