/* Reductions of a whole vector, to one rank or to all. */
#include "sim/mpi/collective/algorithms.h"

enum { SHORT_REDUCTION = 2048 };

static collective_algorithm choose(const collective *run, collective_kind kind, collective_algorithm if_short,
                                   typed_buffer vector)
{
    collective_algorithm algorithm = chosen_algorithm(kind);
    if (algorithm == ALGORITHM_RING && !run->op->commutes)
        return ALGORITHM_RABENSEIFNER;
    if (algorithm != ALGORITHM_AUTO)
        return algorithm;
    bool is_long = buffer_bytes(&vector) > SHORT_REDUCTION && vector.count >= cube_corners(run->team.size);
    return is_long ? ALGORITHM_RABENSEIFNER : if_short;
}

/* A tree keeps the operands in order only if its root is rank 0. */
static void add_binomial_reduce(collective *run, const block_layout *vector, int32_t root)
{
    int32_t top = run->op->commutes ? root : 0;
    collective_add(run, (collective_stage){tree_reduce, .into = vector, .root = top});
    if (top != root && run->team.rank == top)
        collective_add(run, (collective_stage){trade_with_root, .from = vector, .root = root});
    if (top != root && run->team.rank == root)
        collective_add(run, (collective_stage){trade_with_root, .into = vector, .root = top});
}

/* The result is formed in the receive buffer if there is one. */
static void add_reduce(collective *run, int32_t root)
{
    typed_buffer vector = layout_block(run->receive.type ? &run->receive : &run->send, 0);
    bool is_binomial = choose(run, COLLECTIVE_REDUCE, ALGORITHM_BINOMIAL, vector) == ALGORITHM_BINOMIAL;
    bool only_sends =
        is_binomial && run->team.rank != root && tree_size_below(&run->team, run->op->commutes ? root : 0) == 1;
    if (!run->receive.type && !only_sends)
        vector.base = collective_scratch(run, vector.count, vector.type);
    run->work = layout_cut(vector, is_binomial ? 1 : cube_corners(run->team.size));
    if (run->send.type && !only_sends)
        add_copy(run, copy_all, &run->send, &run->work);
    if (is_binomial)
        add_binomial_reduce(run, &run->work, root);
    else
        add_rabenseifner(run, &run->work, root);
}

int reduction_describe(collective *run, const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op)
{
    TRY(layout_even(&run->receive, recvbuf, count, datatype, 1));
    TRY(collective_take_op(run, op, run->receive.type));
    if (sendbuf == MPI_IN_PLACE && !comm_is_inter(run->comm))
        return MPI_SUCCESS;
    TRY(buffer_expect_apart(sendbuf, recvbuf, count));
    return layout_even(&run->send, sendbuf, count, datatype, 1);
}

static int plan_reduce(collective *run, const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                       int root)
{
    run->terms.call = CALL_REDUCE;
    TRY(collective_take_root(run, root));
    if (root == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (root == MPI_ROOT) {
        add_remote_trade(run, NULL, &run->receive, 0);
        TRY(layout_even(&run->receive, recvbuf, count, datatype, 1));
        return collective_take_op(run, op, run->receive.type);
    }
    bool is_inter = comm_is_inter(run->comm);
    if (!is_inter && root == run->team.rank) {
        TRY(reduction_describe(run, sendbuf, recvbuf, count, datatype, op));
    } else {
        TRY(layout_even(&run->send, sendbuf, count, datatype, 1));
        TRY(collective_take_op(run, op, run->send.type));
    }
    add_reduce(run, is_inter ? 0 : root);
    if (is_inter && run->team.rank == 0)
        add_remote_trade(run, &run->work, NULL, root);
    return MPI_SUCCESS;
}

/* Between two groups, the roots swap their results half way. */
static void add_reduce_and_broadcast(collective *run, const block_layout *vector)
{
    collective_add(run, (collective_stage){tree_reduce, .into = vector});
    if (comm_is_inter(run->comm) && run->team.rank == 0)
        add_remote_trade(run, vector, vector, 0);
    collective_add(run, (collective_stage){tree_broadcast, .into = vector});
}

static int plan_allreduce(collective *run, const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                          MPI_Op op)
{
    run->terms.call = CALL_ALLREDUCE;
    TRY(reduction_describe(run, sendbuf, recvbuf, count, datatype, op));
    typed_buffer vector = layout_block(&run->receive, 0);
    if (run->send.type)
        collective_copy(run, layout_block(&run->send, 0), vector);
    switch (comm_is_inter(run->comm) ? ALGORITHM_BINOMIAL
                                     : choose(run, COLLECTIVE_ALLREDUCE, ALGORITHM_RECURSIVE_DOUBLING, vector)) {
    case ALGORITHM_BINOMIAL:
        add_reduce_and_broadcast(run, &run->receive);
        break;
    case ALGORITHM_RABENSEIFNER:
        run->receive = layout_cut(vector, cube_corners(run->team.size));
        add_rabenseifner(run, &run->receive, EVERY_RANK);
        break;
    case ALGORITHM_RING:
        run->receive = layout_cut(vector, run->team.size);
        collective_add(run, (collective_stage){ring_reduce_scatter, .into = &run->receive});
        collective_add(run, (collective_stage){ring_allgather, .into = &run->receive});
        break;
    default:
        add_doubling_allreduce(run, &run->receive);
    }
    return MPI_SUCCESS;
}

int MPI_Reduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan_reduce(run, sendbuf, recvbuf, count, datatype, op, root));
}

int MPI_Ireduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root,
                MPI_Comm comm, MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan_reduce(run, sendbuf, recvbuf, count, datatype, op, root), request);
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)
{
    ENTER_COLLECTIVE(comm);
    return collective_run(run, plan_allreduce(run, sendbuf, recvbuf, count, datatype, op));
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                   MPI_Request *request)
{
    ENTER_NONBLOCKING(comm);
    return collective_launch(run, plan_allreduce(run, sendbuf, recvbuf, count, datatype, op), request);
}
