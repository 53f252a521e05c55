#include "sim/mpi/library.h"

#include "sim/engine/halt.h"
#include "sim/job.h"
#include "sim/mpi/annotation.h"
#include "sim/mpi/call.h"
#include "sim/mpi/collective/collective.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/intern.h"

static mpi_process *processes;
static const rank_set *all_ranks;

void mpi_library_open(void)
{
    processes = HEAP_NEW(mpi_process, current_job.ranks);
    all_ranks = set_of_run(0, 1, current_job.ranks);
    types_open();
    collectives_open();
}

void mpi_library_close(void)
{
    collectives_close();
    annotations_close();
    intern_close();
    objects_close();
    heap_close();
}

void mpi_library_check_end(void)
{
    collectives_check_all_received();
}

bool mpi_library_is_in_use(void)
{
    return this_process() && !process_is_finalized(this_process());
}

mpi_process *process_create(void)
{
    mpi_process *process = running_rank->mpi = &processes[running_rank->index];
    *process =
        (mpi_process){.world.object = {.references = 1, .handle = MPI_COMM_WORLD}, .last_error_code = MPI_ERR_LASTCODE};
    comm_set_up(&process->world, 0, all_ranks, running_rank->index, 0);
    return process;
}

void call_refuse(void)
{
    halt(1, "rank %d called %s %s", running_rank->index, running_rank->call,
         this_process() ? "after MPI_Finalize" : "before MPI_Init");
}
