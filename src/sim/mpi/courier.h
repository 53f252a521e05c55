/* The library's own messages, which carry data even when the program's do not. Ranks are numbered as in the world. */
#ifndef MARTLET_SIM_MPI_COURIER_H
#define MARTLET_SIM_MPI_COURIER_H

#include "sim/mpi/collective/collective.h"
#include "sim/transport/transfer.h"

/* Takes over the message. `*unfinished` counts the send until it is over, and must last that long. */
void courier_post(message_pattern to, sim_message *message, bool is_synchronous, uint32_t *unfinished);

sim_message *courier_wrap(const void *data, int64_t bytes, int32_t label);

/* Receives a message that says nothing but that it has come, and counts it likewise. */
void courier_expect(message_pattern from, uint32_t *unfinished);

void courier_await(const uint32_t *unfinished);

/* These block. The caller releases the message. */
void courier_send(message_pattern to, const void *data, int64_t bytes);
sim_message *courier_receive(message_pattern from);

/* A receive that is posted again and again, so that any number of ranks may call unannounced. */
typedef struct listener {
    sim_transfer transfer;
    void (*hear)(struct listener *self, const sim_message *message);
    bool is_posted, is_stopping;
} listener;

void listener_start(listener *self, uint64_t context, int32_t tag, void (*hear)(listener *, const sim_message *));
/* It still hears a message that it has matched. */
void listener_stop(listener *self);

/* Starts a collective of the library's own over all of a communicator's ranks: both groups, if it has two. */
collective *courier_collective(collective *run, mpi_comm *comm);
void courier_add_broadcast(collective *run, void *data, int64_t bytes, int32_t root);

void courier_broadcast(mpi_comm *comm, void *data, int64_t bytes, int32_t root);
void courier_barrier(mpi_comm *comm);
/* Replaces each value by the largest that any rank has. */
void courier_maximum(mpi_comm *comm, uint64_t *values, int count);
/* With rank 0, where `all` holds a block for each rank. */
void courier_gather(mpi_comm *comm, const void *own, void *all, int64_t bytes);
void courier_scatter(mpi_comm *comm, const void *all, void *own, int64_t bytes);

#endif
