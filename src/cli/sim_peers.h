/* The real MPI, as the processes of one simulation use it. */
#ifndef MARTLET_CLI_SIM_PEERS_H
#define MARTLET_CLI_SIM_PEERS_H

#include "base/status.h"
#include "sim/engine/peers.h"

#include <mpi.h>

typedef struct {
    MPI_Comm comm;
    int sending;
    MPI_Request *sends;
} mpi_peers;

/* Collective. `comm` may be null. Free the state's `sends` afterwards. */
martlet_status sim_peers_over_mpi(MPI_Comm comm, mpi_peers *state, sim_peers *made);

#endif
