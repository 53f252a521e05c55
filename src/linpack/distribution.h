/* How the blocks along one side of the matrix are dealt to the ranks along that side of the grid. */
#ifndef MARTLET_LINPACK_DISTRIBUTION_H
#define MARTLET_LINPACK_DISTRIBUTION_H

#include "base/arith.h"
#include "base/status.h"

#include <stdbool.h>

/* Who gets each block when shares are unequal. Read-only once made, and the same on every rank. */
typedef struct {
    int period;      /* the blocks, and one more for b */
    int *owners;     /* of each */
    int *turns;      /* all of them, sorted by owner */
    int *first_turn; /* where each rank's begin in `turns`, and one entry past the last rank */
} block_deal;

/*
 * Deals from the last block to the first, each to the rank that would then finish soonest, so that every trailing
 * matrix is shared as well as whole blocks allow. A rank gets more than its `most_blocks` only if all are full; that
 * may be NULL.
 */
martlet_status block_deal_create(int ranks, const double *speeds, const double *most_blocks, int blocks,
                                 block_deal *deal);
void block_deal_destroy(block_deal *deal);

/* One side of the matrix as one rank sees it. */
typedef struct {
    int64_t length, block_size;
    int ranks, rank;
    const block_deal *deal; /* NULL for equal shares */
    /* Equal shares are dealt round and round, or to and fro. Later blocks take more updates, so the first way leaves
       the last rank a lasting excess of work, which the second cancels. */
    bool to_and_fro;
} lu_axis;

static inline int64_t axis_blocks(const lu_axis *axis)
{
    return ceil_div(axis->length, axis->block_size);
}

/* The rows or columns of the whole matrix that a block covers. */
static inline range axis_span(const lu_axis *axis, int64_t block)
{
    return (range){block * axis->block_size, min64((block + 1) * axis->block_size, axis->length)};
}

int axis_owner(const lu_axis *axis, int64_t block);

static inline bool axis_owns(const lu_axis *axis, int64_t block)
{
    return axis_owner(axis, block) == axis->rank;
}

/* How many of this rank's blocks come before a block: the local number of that block, if it is this rank's. */
int64_t axis_blocks_before(const lu_axis *axis, int64_t block);
int64_t axis_global_block(const lu_axis *axis, int64_t local_block);

/* The same for rows or columns. */
int64_t axis_indices_before(const lu_axis *axis, int64_t block);
int64_t axis_local_index(const lu_axis *axis, int64_t index);
int64_t axis_global_index(const lu_axis *axis, int64_t local_index);

static inline int64_t axis_local_length(const lu_axis *axis)
{
    return axis_indices_before(axis, axis_blocks(axis));
}

#endif
