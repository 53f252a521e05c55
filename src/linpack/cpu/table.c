/* The CPU's kernel tables: one with the built-in update, and one with the BLAS's. */
#include "linpack/cpu/matrix.h"

static const int64_t *read_pivots(lu_matrix *matrix, const lu_panel *panel)
{
    (void)matrix;
    return panel->buffer.host;
}

static lu_footprint builtin_footprint(const compute_device *device, const lu_layout *layout)
{
    return (lu_footprint){cpu_matrix_bytes(device, layout, UPDATE_BUILTIN)};
}

static martlet_status builtin_create(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    return cpu_matrix_create(device, layout, UPDATE_BUILTIN, matrix);
}

static lu_footprint blas_footprint(const compute_device *device, const lu_layout *layout)
{
    return (lu_footprint){cpu_matrix_bytes(device, layout, UPDATE_BLAS)};
}

static martlet_status blas_create(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    blas_set_threads(1);
    return cpu_matrix_create(device, layout, UPDATE_BLAS, matrix);
}

static device_event sum_rows(lu_matrix *matrix, const lu_system *system, device_buffer x, device_buffer sums,
                             device_order order)
{
    return cpu_sum_rows(matrix->device, &matrix->layout, system, x, sums, order);
}

static lu_tally tally(compute_device *device, lu_matrix *matrix, double flops)
{
    double seconds = 1e-9 * (double)matrix->update_nanoseconds / cpu_device_options(device)->threads;
    return (lu_tally){seconds > 0 ? matrix->update_flops / seconds : 0, {[PROCESSOR_CPU] = flops}};
}

static lu_storage storage(lu_matrix *matrix)
{
    return (lu_storage){{matrix->storage.data, matrix->storage.bytes},
                        matrix->stored_rows,
                        matrix_widest_strip(matrix),
                        matrix->borrowed_u_row};
}

static lu_strip_run strips_at(lu_matrix *matrix, range columns)
{
    int64_t first = matrix->first_strip[columns.begin / layout_block_pitch(&matrix->layout)];
    while (matrix_columns_between(matrix, 0, first) < columns.begin)
        first++;
    lu_strip_run run = {matrix->strips[first].width};
    while ((run.count + 1) * run.width <= range_size(columns) && matrix->strips[first + run.count].width == run.width)
        run.count++;
    return run;
}

#define SHARED_KERNELS                                                                                            \
    .destroy_matrix = cpu_matrix_destroy, .load = cpu_load, .factor_panel = cpu_factor_panel,                     \
    .read_pivots = read_pivots, .pack_rows = cpu_pack_rows, .solve_rows = cpu_solve_rows, .update = cpu_update,   \
    .copy_b = cpu_copy_b, .solve_diagonal = cpu_solve_diagonal, .eliminate = cpu_eliminate, .sum_rows = sum_rows, \
    .tally = tally, .storage = storage, .strips_at = strips_at

const lu_kernels FORMAT_NAMED(lu_cpu_kernels)[UPDATE_KINDS] = {
    [UPDATE_BUILTIN] = {.footprint = builtin_footprint, .create_matrix = builtin_create, SHARED_KERNELS},
    [UPDATE_BLAS] = {.footprint = blas_footprint, .create_matrix = blas_create, SHARED_KERNELS},
};
