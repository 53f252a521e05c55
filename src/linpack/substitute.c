/*
 * Back substitution, Ux = y, block by block from the last. Each rank keeps its own partial sums of y. A block of them
 * is added up along the grid row, solved on the diagonal, and sent down the grid column, which eliminates it above.
 */
#include "linpack/schedule.h"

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

void lu_substitute(lu_solver *lu)
{
    const lu_layout *layout = &lu->layout;
    const device_order at_once = {.queue = QUEUE_URGENT};
    if (axis_owns(&layout->columns, layout_panels(layout)))
        lu_await_event(lu, lu->kernels->copy_b(lu->matrix, &lu->vectors, at_once));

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
            lu_await_event(lu, lu->kernels->solve_diagonal(lu->matrix, k, &lu->vectors, at_once));
        share_x_block(lu, k);
        lu_await_event(lu, pending.near);
        pending = eliminate_above(lu, k, pending);
    }
    lu_await_event(lu, pending.near);
    lu_await_event(lu, pending.far);
}
