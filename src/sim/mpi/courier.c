#include "sim/mpi/courier.h"

#include "sim/mpi/collective/algorithms.h"
#include "sim/mpi/heap.h"

typedef struct {
    sim_transfer transfer;
    uint32_t *unfinished;
} counted_transfer;

static void count_off(sim_transfer *transfer)
{
    --*((counted_transfer *)transfer)->unfinished;
}

static void discard(sim_transfer *transfer)
{
    if (transfer->message)
        message_release(transfer->message);
    count_off(transfer);
    heap_free(transfer);
}

static sim_transfer *count_in(message_pattern pattern, uint32_t *unfinished)
{
    ++*unfinished;
    return heap_copy(&(counted_transfer){{discard, .pattern = pattern}, unfinished}, sizeof(counted_transfer));
}

void courier_post(message_pattern to, sim_message *message, bool is_synchronous, uint32_t *unfinished)
{
    sim_transfer *send = count_in(to, unfinished);
    if (transfer_send(send, message, is_synchronous))
        discard(send);
}

void courier_expect(message_pattern from, uint32_t *unfinished)
{
    transfer_receive(count_in(from, unfinished));
}

sim_message *courier_wrap(const void *data, int64_t bytes, int32_t label)
{
    sim_message *message = message_create(bytes, bytes > 0);
    message->label = label;
    if (bytes > 0)
        memcpy(message->payload, data, bytes);
    return message;
}

void courier_await(const uint32_t *unfinished)
{
    while (*unfinished > 0)
        transfer_wait(false);
}

void courier_send(message_pattern to, const void *data, int64_t bytes)
{
    uint32_t unfinished = 0;
    courier_post(to, courier_wrap(data, bytes, 0), false, &unfinished);
    courier_await(&unfinished);
}

sim_message *courier_receive(message_pattern from)
{
    uint32_t unfinished = 1;
    counted_transfer receive = {{count_off, .pattern = from}, &unfinished};
    transfer_receive(&receive.transfer);
    courier_await(&unfinished);
    return receive.transfer.message;
}

static void pass_to_listener(sim_transfer *transfer)
{
    listener *self = (listener *)transfer;
    sim_message *message = transfer->message;
    if (message) {
        self->hear(self, message);
        message_release(message);
    }
    self->is_posted = !self->is_stopping;
    if (self->is_posted)
        transfer_receive(transfer);
}

void listener_start(listener *self, uint64_t context, int32_t tag, void (*hear)(listener *, const sim_message *))
{
    *self = (listener){{pass_to_listener, .pattern = {context, ANY_PEER, tag}}, hear, .is_posted = true};
    transfer_receive(&self->transfer);
}

void listener_stop(listener *self)
{
    self->is_stopping = true;
    transfer_cancel(&self->transfer);
    while (self->is_posted)
        transfer_wait(false);
}

collective *courier_collective(collective *run, mpi_comm *comm)
{
    collective_open(run, comm);
    run->team = comm->everyone;
    run->has_data = true;
    return run;
}

static block_layout byte_blocks(const void *data, int64_t bytes, int32_t parts)
{
    return (block_layout){(char *)data, PREDEFINED_TYPE(MPI_BYTE), bytes, .parts = parts};
}

void courier_add_broadcast(collective *run, void *data, int64_t bytes, int32_t root)
{
    run->receive = byte_blocks(data, bytes, 1);
    collective_add(run, (collective_stage){tree_broadcast, .into = &run->receive, .root = root});
}

void courier_broadcast(mpi_comm *comm, void *data, int64_t bytes, int32_t root)
{
    collective run;
    courier_add_broadcast(courier_collective(&run, comm), data, bytes, root);
    collective_run(&run, MPI_SUCCESS);
}

void courier_barrier(mpi_comm *comm)
{
    collective run;
    add_barrier(courier_collective(&run, comm));
    collective_run(&run, MPI_SUCCESS);
}

void courier_maximum(mpi_comm *comm, uint64_t *values, int count)
{
    collective run;
    courier_collective(&run, comm);
    layout_even(&run.receive, values, count, MPI_UINT64_T, 1);
    op_find(MPI_MAX, run.receive.type, &run.op);
    add_doubling_allreduce(&run, &run.receive);
    collective_run(&run, MPI_SUCCESS);
}

void courier_gather(mpi_comm *comm, const void *own, void *all, int64_t bytes)
{
    collective run;
    courier_collective(&run, comm);
    run.send = byte_blocks(own, bytes, 1);
    run.receive = byte_blocks(all, bytes, run.team.size);
    add_binomial_gather(&run, 0);
    collective_run(&run, MPI_SUCCESS);
}

void courier_scatter(mpi_comm *comm, const void *all, void *own, int64_t bytes)
{
    collective run;
    courier_collective(&run, comm);
    run.send = byte_blocks(all, bytes, run.team.size);
    run.receive = byte_blocks(own, bytes, 1);
    add_binomial_scatter(&run, 0);
    collective_run(&run, MPI_SUCCESS);
}
