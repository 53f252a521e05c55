#include "linpack/swap_plan.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS_PER_PIVOT = 4, DIGIT_BITS = 7, DIGITS = 1 << DIGIT_BITS };

martlet_status swap_plan_create(int64_t most_pivots, swap_plan *plan)
{
    MARTLET_TRY(MEMORY_NEW(plan->pivot_rows.moves, 3 * most_pivots));
    plan->displaced.moves = plan->pivot_rows.moves + most_pivots;
    plan->unsorted = plan->displaced.moves + most_pivots;
    MARTLET_TRY(MEMORY_NEW(plan->buckets, BUCKETS_PER_PIVOT * most_pivots));
    MARTLET_TRY(MEMORY_NEW(plan->slots, 4 * most_pivots));
    plan->pivot_sources = plan->slots + most_pivots;
    plan->leaving_rows = plan->pivot_sources + most_pivots;
    plan->landing_places = plan->leaving_rows + most_pivots;
    return MEMORY_NEW(plan->carried, 2 * most_pivots);
}

void swap_plan_destroy(swap_plan *plan)
{
    free(plan->pivot_rows.moves);
    free(plan->buckets);
    free(plan->slots);
    free(plan->carried);
}

/* The move that ends at a row; a row below the diagonal block gets one when it is first touched. */
static row_move *move_to(swap_plan *plan, range diagonal, int64_t row)
{
    if (row < diagonal.end)
        return &plan->pivot_rows.moves[row - diagonal.begin];
    move_list *below = &plan->displaced;
    uint64_t buckets = BUCKETS_PER_PIVOT * range_size(diagonal);
    uint64_t at = (uint32_t)((uint64_t)row * 0x9E3779B9U) * buckets >> 32; /* Fibonacci hashing, with linear probes */
    while (plan->buckets[at] && below->moves[plan->buckets[at] - 1].to != row)
        at = at + 1 < buckets ? at + 1 : 0;
    if (!plan->buckets[at]) {
        below->moves[below->count++] = (row_move){.from = row, .to = row};
        plan->buckets[at] = (int32_t)below->count;
    }
    return &below->moves[plan->buckets[at] - 1];
}

void swap_plan_replay(swap_plan *plan, const lu_axis *rows, int64_t block, const int64_t *pivots)
{
    range diagonal = axis_span(rows, block);
    plan->pivot_rows.count = range_size(diagonal);
    plan->displaced.count = 0;
    memset(plan->buckets, 0, BUCKETS_PER_PIVOT * range_size(diagonal) * sizeof *plan->buckets);
    for (int64_t i = 0; i < range_size(diagonal); i++)
        plan->pivot_rows.moves[i] = (row_move){.from = diagonal.begin + i, .to = diagonal.begin + i};
    for (int64_t i = 0; i < range_size(diagonal); i++) {
        row_move *upper = &plan->pivot_rows.moves[i];
        row_move *lower = move_to(plan, diagonal, pivots[i]);
        int64_t from = upper->from;
        upper->from = lower->from;
        lower->from = from;
    }
}

/* A radix sort. It is stable, so every rank has the moves of one distance in the same order. */
static void sort_by_distance(move_list list, int ranks, row_move *unsorted)
{
    for (int shift = 0; (int64_t)1 << shift < ranks; shift += DIGIT_BITS) {
        int starts[DIGITS + 1] = {0};
        memcpy(unsorted, list.moves, list.count * sizeof *unsorted);
        for (int64_t i = 0; i < list.count; i++)
            starts[(unsorted[i].distance >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (int64_t i = 0; i < list.count; i++)
            list.moves[starts[(unsorted[i].distance >> shift) % DIGITS]++] = unsorted[i];
    }
}

static void plan_pivot_rows(swap_plan *plan, const lu_axis *rows, range diagonal)
{
    row_move *moves = plan->pivot_rows.moves;
    for (int64_t i = 0; i < plan->pivot_rows.count; i++)
        moves[i].distance = ring_distance(rows, rows->rank, axis_owner(rows, moves[i].from / rows->block_size));
    sort_by_distance(plan->pivot_rows, rows->ranks, plan->unsorted);
    for (int64_t slot = 0; slot < plan->pivot_rows.count; slot++) {
        plan->slots[moves[slot].to - diagonal.begin] = slot;
        if (moves[slot].distance == 0)
            plan->pivot_sources[slot] = axis_local_index(rows, moves[slot].from);
    }
}

static void plan_displaced_rows(swap_plan *plan, const lu_axis *rows)
{
    row_move *moves = plan->displaced.moves;
    for (int64_t i = 0; i < plan->displaced.count; i++)
        moves[i].distance = ring_distance(rows, plan->root, axis_owner(rows, moves[i].to / rows->block_size));
    sort_by_distance(plan->displaced, rows->ranks, plan->unsorted);
    int own_distance = ring_distance(rows, plan->root, rows->rank);
    int64_t landing = 0;
    for (int64_t slot = 0; slot < plan->displaced.count; slot++) {
        if (own_distance == 0)
            plan->leaving_rows[slot] = axis_local_index(rows, moves[slot].from);
        if (moves[slot].distance == own_distance)
            plan->landing_places[landing++] = axis_local_index(rows, moves[slot].to);
    }
}

void swap_plan_fill(swap_plan *plan, const lu_axis *rows, int64_t block, const int64_t *pivots)
{
    range diagonal = axis_span(rows, block);
    plan->root = axis_owner(rows, block);
    swap_plan_replay(plan, rows, block, pivots);
    plan_pivot_rows(plan, rows, diagonal);
    plan_displaced_rows(plan, rows);
}

static int64_t moves_nearer_than(const move_list *list, int64_t distance)
{
    range unknown = {0, list->count};
    while (range_size(unknown) > 0) {
        int64_t middle = (unknown.begin + unknown.end) / 2;
        if (list->moves[middle].distance < distance)
            unknown.begin = middle + 1;
        else
            unknown.end = middle;
    }
    return unknown.begin;
}

range move_slots(const move_list *list, range distances)
{
    return (range){moves_nearer_than(list, distances.begin), moves_nearer_than(list, distances.end)};
}
