/* Buffered sends. A message owns a copy of its data anyway, so the attached buffer is only accounted for. */
#include "sim/mpi/call.h"
#include "sim/mpi/point_to_point.h"

static int64_t room_for(const mpi_request *request)
{
    return buffer_bytes(&request->buffer) + MPI_BSEND_OVERHEAD;
}

static void give_room_back(sim_transfer *transfer)
{
    this_process()->buffer_used -= (int)room_for(request_of(transfer));
    send_finish(transfer);
}

int buffered_send_start(mpi_request *request)
{
    mpi_process *process = this_process();
    int64_t room = room_for(request);
    if (room > process->buffer_bytes - process->buffer_used) {
        rank_catch_up();
        transfer_progress();
    }
    TRY(EXPECT(room <= process->buffer_bytes - process->buffer_used, MPI_ERR_BUFFER,
               "the message needs %ld bytes of attached buffer, and %d of %d are free", room,
               process->buffer_bytes - process->buffer_used, process->buffer_bytes));
    process->buffer_used += (int)room;
    rank_spend(TIME_OVERHEAD, time_at_rate(buffer_bytes(&request->buffer), current_job.mpi.copy));
    mpi_request *carrier = request_keep(request);
    send_start(carrier, give_room_back);
    request_release(carrier);
    request_activate(request);
    request_complete(request);
    return MPI_SUCCESS;
}

int MPI_Buffer_attach(void *buffer, int size)
{
    ENTER();
    mpi_process *process = this_process();
    CHECK(EXPECT(size >= 0, MPI_ERR_ARG, "the size is %d", size));
    CHECK(EXPECT(process->buffer_bytes == 0, MPI_ERR_BUFFER, "a buffer is attached already"));
    process->buffer = buffer;
    process->buffer_bytes = size;
    return MPI_SUCCESS;
}

int MPI_Buffer_detach(void *buffer_addr, int *size)
{
    ENTER();
    mpi_process *process = this_process();
    void **buffer = buffer_addr;
    GIVE(buffer, process->buffer);
    GIVE(size, process->buffer_bytes);
    while (process->buffer_used > 0)
        transfer_wait(false);
    process->buffer = NULL;
    process->buffer_bytes = 0;
    return MPI_SUCCESS;
}
