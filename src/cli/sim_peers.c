#include "cli/sim_peers.h"

#include "base/memory.h"
#include "node/message.h"

static void start_sending(void *context, int to, const void *data, int64_t bytes)
{
    mpi_peers *state = context;
    message_send(data, bytes, to, 0, state->comm, &state->sends[state->sending++]);
}

static void greet(void *context, const peers_greeting *to_each, peers_greeting *from_each)
{
    MPI_Alltoall(to_each, sizeof *to_each, MPI_BYTE, from_each, sizeof *to_each, MPI_BYTE,
                 ((mpi_peers *)context)->comm);
}

static void receive(void *context, int from, void *data, int64_t bytes)
{
    MPI_Request request = MPI_REQUEST_NULL;
    message_receive(data, bytes, from, 0, ((mpi_peers *)context)->comm, &request);
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
}

static void finish_sending(void *context)
{
    mpi_peers *state = context;
    MPI_Waitall(state->sending, state->sends, MPI_STATUSES_IGNORE);
    state->sending = 0;
}

martlet_status sim_peers_over_mpi(MPI_Comm comm, mpi_peers *state, sim_peers *made)
{
    *state = (mpi_peers){comm};
    *made = (sim_peers){0, 1, start_sending, greet, receive, finish_sending, state};
    if (comm == MPI_COMM_NULL)
        return MARTLET_OK;
    made->index = comm_rank(comm);
    made->count = comm_size(comm);
    return message_agree(comm, MEMORY_NEW(state->sends, made->count));
}
