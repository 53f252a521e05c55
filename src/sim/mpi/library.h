/* The simulated MPI library, as the rest of the simulator sees it. Programs see include/mpi.h. */
#ifndef MARTLET_SIM_MPI_LIBRARY_H
#define MARTLET_SIM_MPI_LIBRARY_H

/* Before the first rank starts, and after the last has stopped or the job was halted. Closing twice is harmless. */
void mpi_library_open(void);
void mpi_library_close(void);

/* As the running rank exits with status 0. Halts the job if the rank called MPI_Init but not MPI_Finalize. */
void mpi_library_leave(void);

#endif
