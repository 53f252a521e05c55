/* Algorithms in which each block goes straight to its goal, and the copies within a rank. */
#include "sim/mpi/collective/algorithms.h"

bool trade_with_root(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    if (stage->into)
        post_receive(run, stage->root, all_of(stage->into), stage->landing);
    if (stage->from)
        post_send(run, stage->root, all_of(stage->from));
    return false;
}

bool copy_own_block(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    collective_copy(run, layout_block(stage->from, run->team.rank), layout_block(stage->into, run->team.rank));
    return false;
}

bool copy_all(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    collective_copy(run, layout_span(stage->from, 0, stage->from->parts),
                    layout_span(stage->into, 0, stage->into->parts));
    return false;
}

static int32_t peer_count(const collective *run, const collective_stage *stage)
{
    return stage->is_remote ? run->comm->peers->size : run->team.size;
}

/* Each rank starts with its neighbours, so that they do not all send to the same one first. */
bool spread(collective *run, const collective_stage *stage, int32_t round)
{
    (void)round;
    int32_t size = peer_count(run, stage);
    int32_t start = run->team.rank % size;
    int32_t nearest = stage->is_remote ? 0 : 1;
    for (int32_t distance = nearest; stage->into && distance < size; distance++) {
        int32_t source = ring_wrap(start - distance, size);
        post_receive(run, source, block_of(stage->into, source), stage->landing);
    }
    for (int32_t distance = nearest; stage->from && distance < size; distance++) {
        int32_t target = ring_wrap(start + distance, size);
        post_send(run, target, block_of(stage->from, target));
    }
    return false;
}

/* In place, a block must leave in the round in which it is overwritten, so the ranks pair off. */
bool pairwise(collective *run, const collective_stage *stage, int32_t round)
{
    int32_t rank = run->team.rank;
    int32_t peers = peer_count(run, stage);
    int32_t size = (int32_t)max64(peers, run->team.size);
    int32_t source = ring_wrap(rank - round, size);
    int32_t target = ring_wrap(rank + round, size);
    if (size == cube_corners(size))
        source = target = rank ^ round;
    else if (stage->from == stage->into)
        source = target = ring_wrap(round - rank, size);
    if (stage->is_remote || target != rank) {
        if (source < peers)
            post_receive(run, source, block_of(stage->into, stage->landing == LAND_REDUCE ? rank : source),
                         stage->landing);
        if (target < peers)
            post_send(run, target, block_of(stage->from, target));
    }
    return round + 1 < size;
}
