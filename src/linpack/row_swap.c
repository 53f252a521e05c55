/*
 * Row swaps across a column of the grid, in ceil(log2 P) rounds. Pivot rows reach every rank by Bruck's all-gather
 * while displaced rows go down a binomial tree from the diagonal block. No rank receives a row twice.
 */
#include "linpack/schedule.h"
#include "node/message.h"

enum { TAG_PIVOT_ROWS, TAG_DISPLACED_ROWS, MOST_REQUESTS = 3 };

/* The messages of one round. */
typedef struct {
    lu_solver *lu;
    int64_t row_bytes;
    MPI_Request requests[MOST_REQUESTS];
    int count;
} swap_round;

typedef enum { SEND, RECEIVE } direction;

/* Sends or receives the rows at some distances, to or from the rank `step` places up the ring. */
static void post(swap_round *round, direction way, int tag, range distances, int step)
{
    const row_swap *swap = &round->lu->swap;
    const lu_axis *rows = &round->lu->layout.rows;
    bool pivots = tag == TAG_PIVOT_ROWS;
    range slots = move_slots(pivots ? &swap->plan.pivot_rows : &swap->plan.displaced, distances);
    void *data = buffer_at(pivots ? swap->pivot_rows : swap->displaced, slots.begin * round->row_bytes);
    int64_t bytes = range_size(slots) * round->row_bytes;
    int peer = (rows->rank + step + rows->ranks) % rows->ranks;
    MPI_Comm column = round->lu->problem.grid->column;
    if (way == SEND)
        message_send(data, bytes, peer, tag, column, &round->requests[round->count++]);
    else
        message_receive(data, bytes, peer, tag, column, &round->requests[round->count++]);
}

/* Each rank has the rows of `held` ranks, from itself upwards, and doubles that. */
static void gather_step(swap_round *round, int held)
{
    int64_t missing = min64(held, round->lu->layout.rows.ranks - held);
    post(round, RECEIVE, TAG_PIVOT_ROWS, (range){held, held + missing}, held);
    post(round, SEND, TAG_PIVOT_ROWS, (range){0, missing}, -held);
}

/* Each rank that has the rows of 2 * `half` ranks hands on the upper half. */
static void scatter_step(swap_round *round, int64_t distance, int half)
{
    int64_t place = distance % (2 * (int64_t)half);
    if (place == 0)
        post(round, SEND, TAG_DISPLACED_ROWS, (range){distance + half, distance + half + half}, half);
    else if (place == half)
        post(round, RECEIVE, TAG_DISPLACED_ROWS, (range){distance, distance + half}, -half);
}

static void exchange_rows(lu_solver *lu, range blocks, int distance)
{
    int span = 1;
    while (span < lu->layout.rows.ranks)
        span *= 2;
    for (int held = 1; held < span; held *= 2) {
        swap_round round = {.lu = lu, .row_bytes = layout_row_bytes(&lu->layout, blocks)};
        gather_step(&round, held);
        scatter_step(&round, distance, span / held / 2);
        lu_await_requests(lu, round.requests, round.count);
    }
}

static device_event pack_rows(lu_solver *lu, range blocks, int distance, device_event updated)
{
    const row_swap *swap = &lu->swap;
    const swap_plan *plan = &swap->plan;
    lu_row_list offered = {swap->pivot_rows, 0, move_slots(&plan->pivot_rows, (range){0, 1}).end, plan->pivot_sources};
    device_event packed =
        lu->kernels->pack_rows(lu->matrix, blocks, &offered, (device_order){QUEUE_URGENT, {updated, swap->unpacked}});
    if (distance > 0)
        return packed;
    lu_row_list leaving = {swap->displaced, 0, plan->displaced.count, plan->leaving_rows};
    return lu->kernels->pack_rows(lu->matrix, blocks, &leaving, (device_order){QUEUE_URGENT, {packed}});
}

void lu_plan_swaps(lu_solver *lu, const lu_panel *panel)
{
    if (lu->layout.rows.ranks == 1)
        return;
    lu_await_event(lu, lu->swap.unpacked);
    swap_plan_fill(&lu->swap.plan, &lu->layout.rows, panel->index, lu->kernels->read_pivots(lu->matrix, panel));
}

device_event lu_swap_and_solve(lu_solver *lu, const lu_panel *panel, range blocks, device_queue queue,
                               device_event updated)
{
    const lu_axis *rows = &lu->layout.rows;
    if (lu->problem.backend.solves_are_urgent)
        queue = QUEUE_URGENT;
    if (rows->ranks == 1)
        return lu->kernels->solve_rows(lu->matrix, blocks, panel, NULL, (device_order){queue, {updated}});

    row_swap *swap = &lu->swap;
    int distance = ring_distance(rows, swap->plan.root, rows->rank);
    lu_await_event(lu, pack_rows(lu, blocks, distance, updated));
    exchange_rows(lu, blocks, distance);

    range landing = move_slots(&swap->plan.displaced, (range){distance, distance + 1});
    lu_arrivals arrivals = {
        .pivot_rows = swap->pivot_rows,
        .slots = swap->plan.slots,
        .displaced = {swap->displaced, landing.begin, range_size(landing), swap->plan.landing_places},
    };
    /* Urgent in any section, because the next exchange waits for the buffers. */
    swap->unpacked =
        lu->kernels->solve_rows(lu->matrix, blocks, panel, &arrivals, (device_order){.queue = QUEUE_URGENT});
    return swap->unpacked;
}
