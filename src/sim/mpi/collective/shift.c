/* Algorithms in whose rounds every rank sends the same distance: rings, Bruck's, dissemination and scans. */
#include "sim/mpi/collective/algorithms.h"

static void shift(collective *run, int32_t distance, portion out, portion in, landing how)
{
    post_receive(run, ring_wrap(run->team.rank - distance, run->team.size), in, how);
    post_send(run, ring_wrap(run->team.rank + distance, run->team.size), out);
}

/* Each rank passes on the block that it got last, starting with the one that is `lag` before its own. */
static bool pass_round_ring(collective *run, const block_layout *blocks, int32_t round, int32_t lag, landing how)
{
    if (round + 1 >= run->team.size)
        return false;
    int32_t block = run->team.rank - round - lag;
    shift(run, 1, block_of(blocks, block), block_of(blocks, block - 1), how);
    return true;
}

bool ring_allgather(collective *run, const collective_stage *stage, int32_t round)
{
    return pass_round_ring(run, stage->into, round, 0, stage->landing);
}

bool ring_reduce_scatter(collective *run, const collective_stage *stage, int32_t round)
{
    return pass_round_ring(run, stage->into, round, 1, LAND_REDUCE);
}

/* A rank holds the blocks from its own on, and doubles them. They wrap round, so need no rotation at the end. */
bool bruck_allgather(collective *run, const collective_stage *stage, int32_t round)
{
    int32_t held = 1 << round;
    if (held >= run->team.size)
        return false;
    int32_t rank = run->team.rank;
    int32_t count = (int32_t)min64(held, run->team.size - held);
    shift(run, -held, blocks_of(stage->into, rank, count),
          blocks_of(stage->into, ring_wrap(rank + held, run->team.size), count), stage->landing);
    return true;
}

/* Puts the block for the rank that is i before this one into the place of the rank that is i after it. */
static void reflect(collective *run, const block_layout *from, const block_layout *into)
{
    int32_t rank = run->team.rank;
    typed_buffer block = layout_block(from, 0);
    collective_charge(layout_bytes(from), current_job.mpi.copy);
    if (!collective_fits(run, buffer_bytes(&block), into->each * into->type->size, rank) || !run->has_data)
        return;
    for (int32_t i = 0; i < run->team.size; i++) {
        block = layout_block(from, rank - i);
        typed_buffer place = layout_block(into, rank + i);
        buffer_copy(&block, &place);
    }
}

/* A block that must go i ranks back moves in the rounds of i's bits, and always lies i places after its holder's. */
bool bruck_alltoall(collective *run, const collective_stage *stage, int32_t round)
{
    if (round == 0)
        reflect(run, stage->from, stage->into);
    int32_t bit = 1 << round;
    if (bit >= run->team.size)
        return false;
    portion moving = {stage->into, ring_wrap(run->team.rank + bit, run->team.size), run->team.size - bit, bit};
    collective_charge(2 * portion_bytes(&moving), current_job.mpi.copy);
    shift(run, -bit, moving, moving, LAND_COPY);
    return true;
}

bool dissemination(collective *run, const collective_stage *stage, int32_t round)
{
    (void)stage;
    if (1 << round >= run->team.size)
        return false;
    shift(run, 1 << round, all_of(NULL), all_of(NULL), LAND_NOWHERE);
    return true;
}

/* A shift among the ranks from the root up, which does not wrap round. */
static void shift_along(collective *run, const collective_stage *stage, int32_t distance)
{
    int32_t rank = run->team.rank;
    if (rank - distance >= stage->root)
        post_receive(run, rank - distance, all_of(stage->into), stage->landing);
    if (rank >= stage->root && rank + distance < run->team.size)
        post_send(run, rank + distance, all_of(stage->from));
}

bool doubling_scan(collective *run, const collective_stage *stage, int32_t round)
{
    shift_along(run, stage, 1 << round);
    return 2 << round < run->team.size;
}

bool shift_up(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    shift_along(run, stage, 1);
    return false;
}
