/* Barriers and broadcasts. */
#include "sim/mpi/collective/algorithms.h"

enum { LONG_BROADCAST = 12 << 10, FEW_RANKS = 8 };

void add_barrier(collective *run)
{
    switch (chosen_algorithm(COLLECTIVE_BARRIER)) {
    case ALGORITHM_RECURSIVE_DOUBLING:
        add_doubling_allreduce(run, NULL);
        break;
    case ALGORITHM_BINOMIAL:
        collective_add(run, (collective_stage){tree_reduce});
        collective_add(run, (collective_stage){tree_broadcast});
        break;
    default:
        collective_add(run, (collective_stage){dissemination});
    }
}

/* It is cut into bytes, since the ranks' datatypes may differ. */
static void add_scatter_and_allgather(collective *run, const block_layout *buffer, int32_t root,
                                      collective_algorithm allgather)
{
    typed_buffer whole = layout_block(buffer, 0);
    int64_t bytes = buffer_bytes(&whole);
    bool is_root = run->team.rank == root;
    bool is_packed = buffer_is_contiguous(&whole);
    char *packed = is_packed ? buffer_start(&whole) : collective_scratch(run, bytes, PREDEFINED_TYPE(MPI_BYTE));
    run->work = layout_cut(buffer_of_bytes(packed, bytes), run->team.size);
    if (!is_packed && is_root)
        add_copy(run, copy_all, buffer, &run->work);
    collective_add(run, (collective_stage){tree_scatter, .into = &run->work, .root = root});
    add_allgather(run, &run->work, allgather, is_root ? LAND_NOWHERE : LAND_COPY);
    if (!is_packed && !is_root)
        add_copy(run, copy_all, &run->work, buffer);
}

static void add_broadcast(collective *run, const block_layout *buffer, int32_t root)
{
    collective_algorithm algorithm = chosen_algorithm(COLLECTIVE_BCAST);
    bool is_long = run->team.size >= FEW_RANKS && layout_bytes(buffer) >= max64(LONG_BROADCAST, run->team.size);
    if (algorithm == ALGORITHM_RING || (algorithm == ALGORITHM_AUTO && is_long))
        add_scatter_and_allgather(run, buffer, root, algorithm);
    else if (algorithm != ALGORITHM_SPREAD)
        collective_add(run, (collective_stage){tree_broadcast, .into = buffer, .root = root});
    else if (run->team.rank == root)
        collective_add(run, (collective_stage){spread, .from = buffer});
    else
        collective_add(run, (collective_stage){trade_with_root, .into = buffer, .root = root});
}

static int plan_barrier(collective *run)
{
    run->terms.call = CALL_BARRIER;
    run->team = run->comm->everyone;
    add_barrier(run);
    return MPI_SUCCESS;
}

static int plan_bcast(collective *run, void *buffer, int count, MPI_Datatype datatype, int root)
{
    run->terms.call = CALL_BCAST;
    TRY(collective_take_root(run, root));
    if (root == MPI_PROC_NULL)
        return MPI_SUCCESS;
    TRY(layout_even(&run->receive, buffer, count, datatype, 1));
    if (root == MPI_ROOT) {
        add_remote_trade(run, &run->receive, NULL, 0);
        return MPI_SUCCESS;
    }
    bool is_inter = comm_is_inter(run->comm);
    if (is_inter && run->team.rank == 0)
        add_remote_trade(run, NULL, &run->receive, root);
    add_broadcast(run, &run->receive, is_inter ? 0 : root);
    return MPI_SUCCESS;
}

int MPI_Barrier(MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan_barrier(run));
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan_barrier(run), request);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan_bcast(run, buffer, count, datatype, root));
}

int MPI_Ibcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan_bcast(run, buffer, count, datatype, root), request);
}
