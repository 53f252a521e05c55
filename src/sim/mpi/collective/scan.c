/* Prefix reductions. */
#include "sim/mpi/collective/algorithms.h"

static void add_scan(collective *run, int32_t first_rank)
{
    collective_add(run, (collective_stage){doubling_scan, &run->receive, &run->receive, first_rank, LAND_REDUCE});
}

static int plan_scan(collective *run, const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op)
{
    run->terms.call = CALL_SCAN;
    TRY(comm_expect_intra(run->comm));
    TRY(reduction_describe(run, sendbuf, recvbuf, count, datatype, op));
    if (run->send.type)
        add_copy(run, copy_all, &run->send, &run->receive);
    add_scan(run, 0);
    return MPI_SUCCESS;
}

/* The inputs move up by one rank, and are then scanned. Rank 0 gets nothing, and needs no buffer for it. */
static int plan_exscan(collective *run, const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op)
{
    run->terms.call = CALL_EXSCAN;
    TRY(comm_expect_intra(run->comm));
    if (run->team.rank == 0 && sendbuf != MPI_IN_PLACE)
        TRY(reduction_describe(run, MPI_IN_PLACE, (void *)sendbuf, count, datatype, op));
    else
        TRY(reduction_describe(run, sendbuf, recvbuf, count, datatype, op));
    collective_add(run, (collective_stage){shift_up, run->send.type ? &run->send : &run->receive, &run->receive});
    add_scan(run, 1);
    return MPI_SUCCESS;
}

int MPI_Scan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan_scan(run, sendbuf, recvbuf, count, datatype, op));
}

int MPI_Iscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
              MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan_scan(run, sendbuf, recvbuf, count, datatype, op), request);
}

int MPI_Exscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan_exscan(run, sendbuf, recvbuf, count, datatype, op));
}

int MPI_Iexscan(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan_exscan(run, sendbuf, recvbuf, count, datatype, op), request);
}
