/* Reductions that leave each rank with one block of the result. */
#include "sim/mpi/collective/algorithms.h"
#include "sim/mpi/heap.h"

enum { LONG_REDUCE_SCATTER = 512 << 10 };

/* This also serves two groups, and operations that do not commute. */
static void add_reduce_and_scatter(collective *run, const block_layout *blocks)
{
    collective_add(run, (collective_stage){tree_reduce, .into = blocks});
    if (comm_is_inter(run->comm) && run->team.rank == 0)
        add_remote_trade(run, blocks, blocks, 0);
    collective_add(run, (collective_stage){tree_scatter, .into = blocks});
}

static collective_algorithm choose(const collective *run, int64_t bytes)
{
    collective_algorithm algorithm = chosen_algorithm(COLLECTIVE_REDUCE_SCATTER);
    if (comm_is_inter(run->comm) || !run->op->commutes)
        return ALGORITHM_BINOMIAL;
    if (algorithm != ALGORITHM_AUTO)
        return algorithm;
    return bytes < LONG_REDUCE_SCATTER ? ALGORITHM_RABENSEIFNER : ALGORITHM_PAIRWISE;
}

/* `send` has the input's blocks, which lie side by side. In place, they may be overwritten. */
static void add_reduce_scatter(collective *run, int64_t total, bool is_in_place)
{
    collective_algorithm algorithm = choose(run, total * run->send.type->size);
    if (algorithm == ALGORITHM_PAIRWISE && !is_in_place) {
        add_copy(run, copy_own_block, &run->send, &run->receive);
        collective_add(run, (collective_stage){pairwise, &run->send, &run->receive, .landing = LAND_REDUCE});
        return;
    }
    block_layout *blocks = &run->work;
    *blocks = run->send;
    if (!is_in_place) {
        blocks->base = collective_scratch(run, total, blocks->type);
        collective_copy(run, (typed_buffer){run->send.base, total, blocks->type},
                        (typed_buffer){blocks->base, total, blocks->type});
    }
    if (algorithm == ALGORITHM_BINOMIAL)
        add_reduce_and_scatter(run, blocks);
    else if (algorithm == ALGORITHM_RABENSEIFNER)
        add_halving_reduce_scatter(run, blocks);
    else
        collective_add(run, (collective_stage){algorithm == ALGORITHM_RING ? ring_reduce_scatter : pairwise, blocks,
                                               blocks, .landing = LAND_REDUCE});
    add_copy(run, copy_own_block, blocks, &run->receive);
}

static int plan(collective *run, block_arguments *input, void *recvbuf, MPI_Op op)
{
    run->terms.call = CALL_REDUCE_SCATTER;
    bool is_in_place = input->buffer == MPI_IN_PLACE && !comm_is_inter(run->comm);
    if (is_in_place)
        input->buffer = recvbuf;
    TRY(layout_describe(&run->send, input, run->team.size));
    int own = input->counts ? input->counts[run->team.rank] : input->count;
    TRY(layout_even(&run->receive, recvbuf, own, input->datatype, 1));
    TRY(collective_take_op(run, op, run->send.type));
    TRY(is_in_place ? MPI_SUCCESS : buffer_expect_apart(input->buffer, recvbuf, own));
    if (run->send.type->size > 0)
        add_reduce_scatter(run, layout_bytes(&run->send) / run->send.type->size, is_in_place);
    return MPI_SUCCESS;
}

static int plan_varied(collective *run, const void *sendbuf, void *recvbuf, const int recvcounts[],
                       MPI_Datatype datatype, MPI_Op op)
{
    TRY(EXPECT_POINTER(recvcounts));
    int *starts = run->scratch[0] = HEAP_NEW(int, run->team.size);
    int64_t total = 0;
    for (int i = 0; i < run->team.size; total += recvcounts[i++]) {
        TRY(EXPECT(total <= INT32_MAX, MPI_ERR_COUNT, "the counts add up to more than %d", INT32_MAX));
        starts[i] = (int)total;
    }
    return plan(run, VARIED(sendbuf, recvcounts, starts, datatype), recvbuf, op);
}

int MPI_Reduce_scatter(const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
                       MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan_varied(run, sendbuf, recvbuf, recvcounts, datatype, op));
}

int MPI_Ireduce_scatter(const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
                        MPI_Comm comm, MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan_varied(run, sendbuf, recvbuf, recvcounts, datatype, op), request);
}

int MPI_Reduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op,
                             MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan(run, EVEN(sendbuf, recvcount, datatype), recvbuf, op));
}

int MPI_Ireduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op,
                              MPI_Comm comm, MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan(run, EVEN(sendbuf, recvcount, datatype), recvbuf, op), request);
}
