/*
 * Back substitution, Ux = y, block by block from the last. Each rank keeps its own partial sums of y. A block of them
 * is added up along the grid row, solved on the diagonal, and sent down the grid column, which eliminates it above.
 *
 * Forward substitution, for refinement, replays each panel on y. L never saw the later panels' swaps, so y cannot be
 * kept as partial sums: it goes whole from one panel's grid column to the next.
 */
#include "linpack/schedule.h"
#include "node/message.h"

#include <string.h>

static const device_order at_once = {.queue = QUEUE_URGENT};

static void sum_y_block(lu_solver *lu, int64_t k)
{
    const lu_layout *layout = &lu->layout;
    double *y = buffer_at(lu->vectors.y, axis_indices_before(&layout->rows, k) * (int64_t)sizeof(double));
    bool root = axis_owns(&layout->columns, k);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ireduce(root ? MPI_IN_PLACE : y, root ? y : NULL, (int)range_size(axis_span(&layout->rows, k)), MPI_DOUBLE,
                MPI_SUM, axis_owner(&layout->columns, k), lu->problem.grid->row, &request);
    lu_await_requests(lu, &request, 1);
}

static void share_x_block(lu_solver *lu, int64_t k)
{
    const lu_layout *layout = &lu->layout;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(buffer_at(lu->vectors.x, lu_x_offset(layout, k)), (int)range_size(axis_span(&layout->columns, k)),
               MPI_DOUBLE, axis_owner(&layout->rows, k), lu->problem.grid->column, &request);
    lu_await_requests(lu, &request, 1);
}

/* The near rows are those that are summed before this grid column's next turn. The far ones overlap other columns. */
typedef struct {
    device_event near, far;
} eliminations;

static eliminations eliminate_above(lu_solver *lu, int64_t k, eliminations earlier)
{
    const lu_layout *layout = &lu->layout;
    int64_t local_block = axis_blocks_before(&layout->columns, k);
    int64_t next_turn = local_block > 0 ? axis_global_block(&layout->columns, local_block - 1) : 0;
    range far = {0, axis_indices_before(&layout->rows, next_turn)};
    range near = {far.end, axis_indices_before(&layout->rows, k)};
    eliminations queued;
    queued.near =
        lu->kernels->eliminate(lu->matrix, k, near, &lu->vectors, (device_order){QUEUE_URGENT, {earlier.far}});
    queued.far = lu->kernels->eliminate(lu->matrix, k, far, &lu->vectors, (device_order){QUEUE_BULK, {earlier.far}});
    return queued;
}

static void substitute_backwards(lu_solver *lu)
{
    const lu_layout *layout = &lu->layout;
    eliminations pending = {0};
    for (int64_t k = layout_panels(layout) - 1; k >= 0; k--) {
        bool in_row = axis_owns(&layout->rows, k);
        if (in_row) {
            lu_await_event(lu, pending.near);
            sum_y_block(lu, k);
        }
        if (!axis_owns(&layout->columns, k))
            continue;
        if (in_row)
            lu_await_event(lu, lu->kernels->solve_diagonal(lu->matrix, k, TRIANGLE_UPPER, &lu->vectors, at_once));
        share_x_block(lu, k);
        lu_await_event(lu, pending.near);
        pending = eliminate_above(lu, k, pending);
    }
    lu_await_event(lu, pending.near);
    lu_await_event(lu, pending.far);
}

void lu_substitute(lu_solver *lu)
{
    if (axis_owns(&lu->layout.columns, layout_panels(&lu->layout)))
        lu_await_event(lu, lu->kernels->copy_b(lu->matrix, &lu->vectors, at_once));
    substitute_backwards(lu);
}

/* Moves y, from block k on, to that block's grid column. What stays behind is that column's share of the result. */
static void hand_on_y(lu_solver *lu, int64_t k)
{
    const lu_layout *layout = &lu->layout;
    int64_t first = axis_indices_before(&layout->rows, k);
    double *y = (double *)lu->vectors.y.host + first;
    int64_t bytes = (axis_local_length(&layout->rows) - first) * (int64_t)sizeof *y;
    int from = axis_owner(&layout->columns, k - 1);
    int to = axis_owner(&layout->columns, k);
    MPI_Request request = MPI_REQUEST_NULL;
    if (from != to && layout->columns.rank == from)
        message_send(y, bytes, to, LU_PANELS_IN_FLIGHT, lu->problem.grid->row, &request);
    if (from != to && layout->columns.rank == to)
        message_receive(y, bytes, from, LU_PANELS_IN_FLIGHT, lu->problem.grid->row, &request);
    lu_await_requests(lu, &request, 1);
    if (from != to && layout->columns.rank == from)
        memset(y, 0, bytes);
}

/* NULL if the row is another rank's. */
static double *y_element(const lu_solver *lu, int64_t row)
{
    const lu_axis *rows = &lu->layout.rows;
    return axis_owns(rows, row / rows->block_size) ? (double *)lu->vectors.y.host + axis_local_index(rows, row) : NULL;
}

static void move_y(lu_solver *lu, const move_list *list, double *carried, bool arriving)
{
    for (int64_t i = 0; i < list->count; i++) {
        double *own = y_element(lu, arriving ? list->moves[i].to : list->moves[i].from);
        if (!arriving)
            carried[i] = own ? *own : 0;
        else if (own)
            *own = carried[i];
    }
}

static void swap_y(lu_solver *lu, int64_t k)
{
    swap_plan *plan = &lu->swap.plan;
    swap_plan_replay(plan, &lu->layout.rows, k, lu_kept_pivots(lu, k));
    double *displaced = plan->carried + plan->pivot_rows.count;
    move_y(lu, &plan->pivot_rows, plan->carried, false);
    move_y(lu, &plan->displaced, displaced, false);
    MPI_Allreduce(MPI_IN_PLACE, plan->carried, (int)(plan->pivot_rows.count + plan->displaced.count), MPI_DOUBLE,
                  MPI_SUM, lu->problem.grid->column);
    move_y(lu, &plan->pivot_rows, plan->carried, true);
    move_y(lu, &plan->displaced, displaced, true);
}

void lu_solve_again(lu_solver *lu)
{
    const lu_layout *layout = &lu->layout;
    int64_t rows = axis_local_length(&layout->rows);
    if (!axis_owns(&layout->columns, 0))
        memset(lu->vectors.y.host, 0, rows * sizeof(double));
    for (int64_t k = 0; k < layout_panels(layout); k++) {
        if (k > 0)
            hand_on_y(lu, k);
        if (!axis_owns(&layout->columns, k))
            continue;
        if (precision_pivots(layout->precision))
            swap_y(lu, k);
        if (axis_owns(&layout->rows, k))
            lu_await_event(lu, lu->kernels->solve_diagonal(lu->matrix, k, TRIANGLE_LOWER, &lu->vectors, at_once));
        share_x_block(lu, k);
        range below = {axis_indices_before(&layout->rows, k + 1), rows};
        lu_await_event(lu, lu->kernels->eliminate(lu->matrix, k, below, &lu->vectors, at_once));
    }
    substitute_backwards(lu);
}
