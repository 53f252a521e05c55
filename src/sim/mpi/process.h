/* What the library keeps for each rank, from MPI_Init on. */
#ifndef MARTLET_SIM_MPI_PROCESS_H
#define MARTLET_SIM_MPI_PROCESS_H

#include "sim/mpi/communicator.h"

typedef struct mpi_process {
    mpi_comm world;
    mpi_comm *self;               /* made on first use */
    struct mpi_info *environment; /* likewise */
    struct fortran_kind *fortran_kinds;
    struct added_error *added_errors;
    int last_error_code;
    uint32_t contexts_made;
    uint32_t sends_under_way; /* that have a request */
    uint8_t thread_level;
    void *buffer; /* for buffered sends */
    int buffer_bytes, buffer_used;
} mpi_process;

/* Gives the running rank its process, which lasts until the library closes. */
mpi_process *process_create(void);

static inline mpi_process *this_process(void)
{
    return running_rank->mpi;
}

static inline bool process_is_finalized(const mpi_process *process)
{
    return !process->world.peers;
}

#endif
