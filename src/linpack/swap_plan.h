/*
 * The net effect of a panel's swaps, as messages. Pivot rows, from anywhere, become the diagonal block's rows of U,
 * which every rank of the grid column needs. Displaced rows leave the diagonal block for the places that those vacate.
 */
#ifndef MARTLET_LINPACK_SWAP_PLAN_H
#define MARTLET_LINPACK_SWAP_PLAN_H

#include "linpack/distribution.h"

/* A row of the whole matrix, and where it ends up. */
typedef struct {
    int64_t from, to;
    int distance; /* of the rank that it is sorted by */
} row_move;

/* Moves in the order of their slots in a message buffer. */
typedef struct {
    row_move *moves;
    int64_t count;
} move_list;

typedef struct {
    int root;             /* the rank that holds the diagonal block */
    move_list pivot_rows; /* by the distance of their source from this rank */
    move_list displaced;  /* by the distance of their destination from the root */

    int64_t *slots;          /* for each row of the diagonal block, its slot in pivot_rows */
    int64_t *pivot_sources;  /* the local rows of this rank's pivot rows, which take the first slots */
    int64_t *leaving_rows;   /* on the root, the local rows of all displaced rows */
    int64_t *landing_places; /* the local rows where this rank's share of the displaced rows go */
    double *carried;         /* room for an element of each move, to swap a vector */

    int32_t *buckets;   /* a hash table of the displaced moves by destination, counted from 1 */
    row_move *unsorted; /* room for a copy of either list */
} swap_plan;

martlet_status swap_plan_create(int64_t most_pivots, swap_plan *plan);
void swap_plan_destroy(swap_plan *plan);

/* Row i of the diagonal block was swapped with row pivots[i], in turn. */
void swap_plan_fill(swap_plan *plan, const lu_axis *rows, int64_t block, const int64_t *pivots);

/* Finds only the moves, in no order. */
void swap_plan_replay(swap_plan *plan, const lu_axis *rows, int64_t block, const int64_t *pivots);

/* How many steps up the ring of ranks lead from one to another. */
static inline int ring_distance(const lu_axis *rows, int from, int to)
{
    return (to - from + rows->ranks) % rows->ranks;
}

/* The slots of the moves whose distance lies in a range. */
range move_slots(const move_list *list, range distances);

#endif
