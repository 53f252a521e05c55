/* MPI as schedules need it: messages of any size, and failures that every rank learns of. */
#ifndef MARTLET_NODE_MESSAGE_H
#define MARTLET_NODE_MESSAGE_H

#include "base/status.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

/* Like MPI_Isend and MPI_Irecv. An empty message is not sent, and gives a null request. */
void message_send(const void *data, int64_t bytes, int to, int tag, MPI_Comm comm, MPI_Request *request);
void message_receive(void *data, int64_t bytes, int from, int tag, MPI_Comm comm, MPI_Request *request);

static inline bool message_all_complete(MPI_Request *requests, int count)
{
    int complete = 0;
    MPI_Testall(count, requests, &complete, MPI_STATUSES_IGNORE);
    return complete;
}

/* Collective. If any rank failed, all return the status and message of the first that did. `comm` may be null. */
martlet_status message_first_failure(MPI_Comm comm, martlet_status status);

/* The same, in a form from which a static analyser can see that this rank's own failure is never lost. */
static inline martlet_status message_agree(MPI_Comm comm, martlet_status status)
{
    martlet_status first = message_first_failure(comm, status);
    return first != MARTLET_OK ? first : status;
}

/* Collective. A launcher may give each rank its own options. */
static inline bool message_on_any_rank(MPI_Comm comm, int condition)
{
    MPI_Allreduce(MPI_IN_PLACE, &condition, 1, MPI_INT, MPI_LOR, comm);
    return condition;
}

/* A barrier at which ranks sleep, so that those with nothing to do leave their cores to the rest. */
void message_rest(MPI_Comm comm);

static inline int comm_rank(MPI_Comm comm)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static inline int comm_size(MPI_Comm comm)
{
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

#endif
