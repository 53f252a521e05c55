#include "linpack/job.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

martlet_status job_weigh(lu_job *job, uint32_t likeness, bool is_steady)
{
    int count = comm_size(job->world);
    job_forget_weights(job);
    martlet_status status = MEMORY_NEW(job->ranks, count);
    MARTLET_TRY(message_agree(job->world, status == MARTLET_OK ? MEMORY_NEW(job->lines, 4 * (int64_t)count) : status));
    rank_speed *own = &job->ranks[comm_rank(job->world)];
    own->rank = comm_rank(job->world);
    own->likeness = likeness;
    own->is_steady = is_steady;
    own->measured = job->rates.update;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, job->ranks, sizeof *own, MPI_BYTE, job->world);
    if (!balance_settle(job->ranks, count)) {
        job_forget_weights(job);
        return MARTLET_OK;
    }
    for (job->seat = 0; job->ranks[job->seat].rank != comm_rank(job->world);)
        job->seat++;
    return MARTLET_OK;
}

void job_forget_weights(lu_job *job)
{
    free(job->ranks);
    free(job->lines);
    job->ranks = NULL;
    job->lines = NULL;
}

grid_shape square_grid(int ranks)
{
    int p = (int)sqrt(ranks);
    while (ranks % p != 0)
        p--;
    return (grid_shape){.p = p, .q = ranks / p};
}

grid_shape job_choose_grid(const lu_job *job)
{
    int count = comm_size(job->world);
    return job->ranks ? balance_choose_grid(job->ranks, count, job->lines) : square_grid(count);
}

/* A dry run may ask about a grid that is larger than the job. */
static bool is_weighted(const lu_job *job, grid_shape shape)
{
    return job->ranks && !grid_includes(shape, comm_size(job->world));
}

static grid_seating seating_of(const lu_job *job, grid_shape shape)
{
    grid_seating seating = {shape};
    if (is_weighted(job, shape)) {
        seating.rows = job->lines;
        seating.columns = job->lines + shape.p;
        balance_seat(job->ranks, &seating);
    }
    return seating;
}

lu_grid job_create_grid(const lu_job *job, grid_shape shape)
{
    return grid_create(job->world, seating_of(job, shape).shape, job_seat(job));
}

double job_grid_rate(const lu_job *job, grid_shape shape)
{
    if (is_weighted(job, shape))
        return seating_of(job, shape).rate;
    double slowest = grid_includes(shape, job_seat(job)) ? job->rates.update : INFINITY;
    MPI_Allreduce(MPI_IN_PLACE, &slowest, 1, MPI_DOUBLE, MPI_MIN, job->world);
    return slowest * shape.p * shape.q;
}

/* How many whole blocks this rank can hold. The ranks of a node divide its memory by speed. */
static double room_in_blocks(const lu_job *job, const lu_test *test)
{
    const double usable = 0.97;
    const double reserve = 64e6;
    const compute_node *node = job->node;
    double speed = grid_includes(test->grid, job->seat) ? job->ranks[job->seat].speed : 0;
    double node_speed = 0;
    MPI_Allreduce(&speed, &node_speed, 1, MPI_DOUBLE, MPI_SUM, node->neighbours);
    double bytes = speed > 0 ? fmin(node->shared_memory.bytes * speed / node_speed, node->private_memory.bytes) : 0;
    bytes = job->device_room > 0 && speed > 0 ? job->device_room : fmax(bytes - reserve, 0);
    lu_layout layout = grid_layout((grid_shape){1, 1}, 0, test->n, test->nb, job->backend.precision);
    return usable * bytes / (double)(layout.rows.block_size * layout_block_pitch(&layout) * layout.element_bytes);
}

/* Rows are limited by the sum of their ranks' room, and then each column by its fullest rank's. */
static martlet_status deal_within(const lu_job *job, const grid_seating *seating, double room, int blocks,
                                  lu_shares *shares)
{
    enum { PANELS_AND_SWAPS = 4 };
    grid_shape shape = seating->shape;
    bool is_seated = grid_includes(shape, job->seat);
    int row = grid_row_of(shape, job->seat);
    double *most = memset(job->lines + shape.p + shape.q, 0, shape.p * sizeof *most);
    if (is_seated)
        most[row] = room / (blocks + PANELS_AND_SWAPS * shape.q);
    MPI_Allreduce(MPI_IN_PLACE, most, shape.p, MPI_DOUBLE, MPI_SUM, job->world);
    MARTLET_TRY(message_agree(job->world, block_deal_create(shape.p, seating->rows, most, blocks, &shares->rows)));

    for (int column = 0; column < shape.q; column++)
        most[column] = INFINITY;
    if (is_seated) {
        int own_rows = shares->rows.first_turn[row + 1] - shares->rows.first_turn[row];
        most[grid_column_of(shape, job->seat)] = fmax(room / (own_rows + 1) - PANELS_AND_SWAPS, 0);
    }
    MPI_Allreduce(MPI_IN_PLACE, most, shape.q, MPI_DOUBLE, MPI_MIN, job->world);
    return message_agree(job->world, block_deal_create(shape.q, seating->columns, most, blocks, &shares->columns));
}

martlet_status job_share(const lu_job *job, const lu_test *test, bool within_memory, lu_shares *shares)
{
    enum { MOST_DEALT_BLOCKS = 1 << 20 }; /* beyond any machine's memory, at any sensible NB */
    grid_seating seating = seating_of(job, test->grid);
    int64_t blocks = ceil_div(test->n, test->nb);
    *shares = (lu_shares){seating.shape};
    if (!is_weighted(job, test->grid) || blocks > MOST_DEALT_BLOCKS)
        return MARTLET_OK;
    MARTLET_TRY(deal_within(job, &seating, within_memory ? room_in_blocks(job, test) : INFINITY, (int)blocks, shares));
    shares->shape.row_deal = &shares->rows;
    shares->shape.column_deal = &shares->columns;
    return MARTLET_OK;
}

void shares_destroy(lu_shares *shares)
{
    block_deal_destroy(&shares->rows);
    block_deal_destroy(&shares->columns);
}
