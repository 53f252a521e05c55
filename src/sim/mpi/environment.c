/* Starting and ending, and what a rank may ask about its surroundings. */
#include "martlet/version.h"
#include "sim/engine/halt.h"
#include "sim/linked/hooks.h"
#include "sim/mpi/annotation.h"
#include "sim/mpi/call.h"
#include "sim/mpi/heap.h"
#include "sim/mpi/info.h"
#include "sim/transport/transfer.h"

#include <stdio.h>

static int initialise(int thread_level)
{
    TRY(EXPECT(!this_process(), MPI_ERR_OTHER, "MPI has been initialised before"));
    process_create()->thread_level = thread_level > MPI_THREAD_SINGLE ? MPI_THREAD_FUNNELED : MPI_THREAD_SINGLE;
    return MPI_SUCCESS;
}

int MPI_Init(int *argc, char ***argv) // NOLINT(readability-non-const-parameter)
{
    ENTER_ANY_TIME();
    (void)argc, (void)argv;
    return conclude(NULL, initialise(MPI_THREAD_SINGLE));
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) // NOLINT(readability-non-const-parameter)
{
    ENTER_ANY_TIME();
    (void)argc, (void)argv;
    CHECK(initialise(required));
    if (provided)
        *provided = this_process()->thread_level;
    return MPI_SUCCESS;
}

/* There is no barrier here, which would add messages that the program did not ask for. */
int MPI_Finalize(void)
{
    ENTER();
    mpi_process *process = this_process();
    CHECK(annotations_delete(MPI_COMM_SELF));
    CHECK(annotations_delete(MPI_COMM_WORLD));
    while (process->sends_under_way > 0)
        transfer_wait(false);
    transfer_progress();
    comm_clear(&process->world);
    return MPI_SUCCESS;
}

int MPI_Abort(MPI_Comm comm, int errorcode)
{
    ENTER_ANY_TIME();
    (void)comm;
    int status = errorcode & 0xff;
    halt(status ? status : 1, "rank %d called MPI_Abort with code %d", running_rank->index, errorcode);
}

int MPI_Initialized(int *flag)
{
    ENTER_ANY_TIME();
    GIVE(flag, this_process() != NULL);
    return MPI_SUCCESS;
}

int MPI_Finalized(int *flag)
{
    ENTER_ANY_TIME();
    GIVE(flag, this_process() && process_is_finalized(this_process()));
    return MPI_SUCCESS;
}

int MPI_Query_thread(int *provided)
{
    ENTER();
    GIVE(provided, this_process()->thread_level);
    return MPI_SUCCESS;
}

int MPI_Is_thread_main(int *flag)
{
    ENTER_QUERY();
    GIVE(flag, is_simulator_thread());
    return MPI_SUCCESS;
}

int MPI_Get_version(int *version, int *subversion)
{
    ENTER_ANY_TIME();
    GIVE(version, MPI_VERSION);
    GIVE(subversion, MPI_SUBVERSION);
    return MPI_SUCCESS;
}

int MPI_Get_library_version(char *version, int *resultlen)
{
    ENTER_ANY_TIME();
    CHECK(EXPECT_POINTER(version));
    GIVE(resultlen, sprintf(version, "Martlet %s, simulated MPI", MARTLET_VERSION));
    return MPI_SUCCESS;
}

int MPI_Get_processor_name(char *name, int *resultlen)
{
    ENTER();
    CHECK(EXPECT_POINTER(name));
    GIVE(resultlen, sprintf(name, "node%d", running_rank->node));
    return MPI_SUCCESS;
}

double MPI_Wtime(void)
{
    if (!is_simulator_thread())
        return (double)martlet_sim_elapsed() * 1e-9;
    ENTER_ANY_TIME();
    return time_in_seconds(rank_read_clock());
}

double MPI_Wtick(void)
{
    ENTER_ANY_TIME();
    return time_in_seconds(1);
}

/* Only a profiling layer gives this a meaning. */
int MPI_Pcontrol(int level, ...)
{
    ENTER_ANY_TIME();
    (void)level;
    return MPI_SUCCESS;
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *baseptr)
{
    ENTER();
    CHECK(EXPECT(size >= 0, MPI_ERR_ARG, "the size is %ld", size));
    CHECK(info_check_hints(info));
    void **memory = baseptr;
    GIVE(memory, heap_try(size));
    return conclude(NULL, EXPECT(*memory, MPI_ERR_NO_MEM, "%ld bytes are not to be had", size));
}

int MPI_Free_mem(void *base)
{
    ENTER();
    heap_free(base);
    return MPI_SUCCESS;
}
