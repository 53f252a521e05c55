/* Linpack's kernels on a model device: each costs simulated time, and touches no data. */
#include "linpack/model/model_kernels.h"

#include "base/memory.h"

#include <Random123/philox.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>

/* It has no use for most of a kernel's arguments. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

/* Only some of a panel's pivot exchanges are sent: one to meet, some to time, and one after each slice of the work. */
enum { TIMED_EXCHANGES = 3, PANEL_SLICES = 2 };

struct lu_matrix {
    compute_device *device;
    lu_layout layout;
    const lu_costs *costs;
    update_totals *totals;
    const lu_pivot_exchange *exchange;
    int64_t *pivots;
    int64_t step; /* whose pivots those are */
};

static martlet_status create_matrix(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    MARTLET_TRY(MEMORY_NEW(*matrix, 1));
    **matrix = (lu_matrix){device, *layout};
    return MEMORY_NEW((*matrix)->pivots, layout->rows.block_size);
}

static void destroy_matrix(compute_device *device, lu_matrix *matrix)
{
    free(matrix->pivots);
    free(matrix);
}

void lu_model_attach(lu_matrix *matrix, const lu_costs *costs, update_totals *totals)
{
    matrix->costs = costs;
    matrix->totals = totals;
}

static device_event load(lu_matrix *matrix, const lu_system *system, device_order order)
{
    return 0;
}

/* Returns what those that are not sent would take. */
static double time_exchanges(const lu_pivot_exchange *exchange, const lu_panel *panel)
{
    exchange->share_diagonal(exchange, panel);
    exchange->choose_pivot(exchange, NULL);
    double began = MPI_Wtime();
    for (int i = 0; i < TIMED_EXCHANGES; i++)
        exchange->choose_pivot(exchange, NULL);
    return (MPI_Wtime() - began) / TIMED_EXCHANGES *
           (double)max64(panel->width - 1 - TIMED_EXCHANGES - PANEL_SLICES, 0);
}

static void lead_panel(void *context, int64_t step)
{
    const lu_matrix *matrix = context;
    const lu_costs *costs = matrix->costs;
    lu_panel panel = layout_panel(&matrix->layout, step, (device_buffer){0});
    double crew = layout_panel_threads(&matrix->layout, &panel, costs->threads);
    double waits = costs->column_seconds * (double)panel.width;
    waits += matrix->exchange ? time_exchanges(matrix->exchange, &panel) : 0;
    for (int slice = 0; slice < PANEL_SLICES; slice++) {
        model_crew_work(matrix->device, crew, layout_factor_flops(&panel) / costs->host.panel / PANEL_SLICES);
        if (matrix->exchange)
            matrix->exchange->choose_pivot(matrix->exchange, NULL);
        model_crew_wait(matrix->device, crew, waits / PANEL_SLICES);
    }
}

static device_event factor_panel(lu_matrix *matrix, const lu_panel *panel, const lu_pivot_exchange *exchange,
                                 device_order order)
{
    matrix->exchange = exchange;
    return model_submit(matrix->device, (model_job){panel->index, .lead = lead_panel, .context = matrix}, order);
}

/* Uniform over the rows that remain, and the same on every rank. */
static const int64_t *read_pivots(lu_matrix *matrix, const lu_panel *panel)
{
    const lu_axis *rows = &matrix->layout.rows;
    int64_t first = axis_span(rows, panel->index).begin;
    for (int64_t row = first; row < first + panel->width; row++) {
        uint32_t random = philox2x32((philox2x32_ctr_t){{(uint32_t)row}}, (philox2x32_key_t){{0}}).v[0];
        matrix->pivots[row - first] = row + random % (rows->length - row);
    }
    matrix->step = panel->index;
    return matrix->pivots;
}

static double copy_seconds(const lu_matrix *matrix, range blocks, int64_t rows)
{
    return (double)(rows * layout_row_bytes(&matrix->layout, blocks)) / matrix->costs->row_copy;
}

static device_event pack_rows(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order)
{
    return model_submit(matrix->device, (model_job){matrix->step, copy_seconds(matrix, blocks, rows->count)}, order);
}

static device_event solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                               device_order order)
{
    double flops = (double)(panel->width * panel->width) * (double)layout_column_count(&matrix->layout, blocks);
    double copying = copy_seconds(matrix, blocks, panel->width + (arrivals ? arrivals->displaced.count : 0));
    return model_submit(matrix->device, (model_job){panel->index, flops / matrix->costs->host.solve + copying}, order);
}

static device_event update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                           device_order order)
{
    model_job job = lu_update_cost(matrix->costs, (double)range_size(panel->below),
                                   (double)layout_column_count(&matrix->layout, blocks), (double)panel->width);
    job.step = panel->index;
    matrix->totals->flops += layout_update_flops(&matrix->layout, blocks, panel);
    matrix->totals->seconds += model_job_seconds(job);
    return model_submit(device, job, order);
}

/* The solve only streams the matrix. */
static device_event read_elements(lu_matrix *matrix, int64_t count, device_order order)
{
    double seconds = (double)count * sizeof(double) / matrix->costs->bandwidth;
    return model_submit(matrix->device, (model_job){layout_panels(&matrix->layout), seconds}, order);
}

static device_event copy_b(lu_matrix *matrix, const lu_vectors *vectors, device_order order)
{
    return read_elements(matrix, axis_local_length(&matrix->layout.rows), order);
}

static device_event solve_diagonal(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                   device_order order)
{
    return read_elements(matrix, matrix->layout.rows.block_size * matrix->layout.rows.block_size / 2, order);
}

static device_event eliminate(lu_matrix *matrix, int64_t block, range rows, const lu_vectors *vectors,
                              device_order order)
{
    return read_elements(matrix, range_size(rows) * matrix->layout.columns.block_size, order);
}

static lu_tally tally(compute_device *device, lu_matrix *matrix, double flops)
{
    const update_totals *totals = matrix->totals;
    return (lu_tally){totals->seconds > 0 ? totals->flops / totals->seconds : 0, {[PROCESSOR_OTHER] = flops}};
}
// NOLINTEND(misc-unused-parameters)

const lu_kernels lu_model_kernels = {
    .create_matrix = create_matrix,
    .destroy_matrix = destroy_matrix,
    .load = load,
    .factor_panel = factor_panel,
    .read_pivots = read_pivots,
    .pack_rows = pack_rows,
    .solve_rows = solve_rows,
    .update = update,
    .copy_b = copy_b,
    .solve_diagonal = solve_diagonal,
    .eliminate = eliminate,
    .tally = tally,
};
