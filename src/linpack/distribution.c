#include "linpack/distribution.h"

#include "base/memory.h"

#include <stdlib.h>

/* The rank whose next turn falls due first, if its turns are ideally at (k + 1/2) / weight of the round. */
static int most_overdue(int ranks, const int *weights, const int *taken)
{
    int best = 0;
    for (int rank = 1; rank < ranks; rank++)
        if ((2 * (int64_t)taken[rank] + 1) * weights[best] < (2 * (int64_t)taken[best] + 1) * weights[rank])
            best = rank;
    return best;
}

martlet_status block_deal_create(int ranks, const int *weights, block_deal *deal)
{
    *deal = (block_deal){0};
    for (int rank = 0; rank < ranks; rank++)
        deal->period += weights[rank];
    MARTLET_TRY(MEMORY_NEW(deal->owners, 2 * ((int64_t)deal->period + ranks) + 1));
    deal->turns = deal->owners + deal->period;
    deal->first_turn = deal->turns + deal->period;
    int *taken = deal->first_turn + ranks + 1;
    for (int rank = 0; rank < ranks; rank++)
        deal->first_turn[rank + 1] = deal->first_turn[rank] + weights[rank];
    for (int turn = 0; turn < deal->period; turn++) {
        int owner = most_overdue(ranks, weights, taken);
        deal->owners[turn] = owner;
        deal->turns[deal->first_turn[owner] + taken[owner]++] = turn;
    }
    return MARTLET_OK;
}

void block_deal_destroy(block_deal *deal)
{
    free(deal->owners);
    *deal = (block_deal){0};
}

static int period_of(const lu_axis *axis)
{
    return axis->deal ? axis->deal->period : (1 + axis->to_and_fro) * axis->ranks;
}

static int own_turn_count(const lu_axis *axis)
{
    const block_deal *deal = axis->deal;
    return deal ? deal->first_turn[axis->rank + 1] - deal->first_turn[axis->rank] : 1 + axis->to_and_fro;
}

static int own_turn(const lu_axis *axis, int which)
{
    if (axis->deal)
        return axis->deal->turns[axis->deal->first_turn[axis->rank] + which];
    return which == 0 ? axis->rank : 2 * axis->ranks - 1 - axis->rank;
}

int axis_owner(const lu_axis *axis, int64_t block)
{
    int turn = (int)(block % period_of(axis));
    if (axis->deal)
        return axis->deal->owners[turn];
    return turn < axis->ranks ? turn : 2 * axis->ranks - 1 - turn;
}

int64_t axis_blocks_before(const lu_axis *axis, int64_t block)
{
    int turn = (int)(block % period_of(axis));
    int earlier = 0;
    while (earlier < own_turn_count(axis) && own_turn(axis, earlier) < turn)
        earlier++;
    return block / period_of(axis) * own_turn_count(axis) + earlier;
}

int64_t axis_global_block(const lu_axis *axis, int64_t local_block)
{
    int count = own_turn_count(axis);
    return local_block / count * period_of(axis) + own_turn(axis, (int)(local_block % count));
}

int64_t axis_indices_before(const lu_axis *axis, int64_t block)
{
    int64_t last = axis_blocks(axis) - 1;
    int64_t whole_blocks = axis_blocks_before(axis, min64(block, last)) * axis->block_size;
    return whole_blocks + (block > last && axis_owns(axis, last) ? range_size(axis_span(axis, last)) : 0);
}

int64_t axis_local_index(const lu_axis *axis, int64_t index)
{
    return axis_blocks_before(axis, index / axis->block_size) * axis->block_size + index % axis->block_size;
}

int64_t axis_global_index(const lu_axis *axis, int64_t local_index)
{
    return axis_global_block(axis, local_index / axis->block_size) * axis->block_size + local_index % axis->block_size;
}
