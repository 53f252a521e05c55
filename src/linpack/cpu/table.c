#include "linpack/cpu/matrix.h"

static const int64_t *read_pivots(lu_matrix *matrix, const lu_panel *panel)
{
    (void)matrix;
    return panel->buffer.host;
}

static int64_t builtin_bytes(const compute_device *device, const lu_layout *layout)
{
    return cpu_matrix_bytes(device, layout, UPDATE_BUILTIN);
}

static martlet_status builtin_create(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    return cpu_matrix_create(device, layout, UPDATE_BUILTIN, matrix);
}

static int64_t blas_bytes(const compute_device *device, const lu_layout *layout)
{
    return cpu_matrix_bytes(device, layout, UPDATE_BLAS);
}

static martlet_status blas_create(compute_device *device, const lu_layout *layout, lu_matrix **matrix)
{
    blas_use_one_thread();
    return cpu_matrix_create(device, layout, UPDATE_BLAS, matrix);
}

#define SHARED_KERNELS                                                                                              \
    .element_bytes = sizeof(double), .destroy_matrix = cpu_matrix_destroy, .load = cpu_load,                        \
    .factor_panel = cpu_factor_panel, .read_pivots = read_pivots, .pack_rows = cpu_pack_rows,                       \
    .solve_rows = cpu_solve_rows, .update = cpu_update, .copy_b = cpu_copy_b, .solve_diagonal = cpu_solve_diagonal, \
    .eliminate = cpu_eliminate, .sum_rows = cpu_sum_rows

const lu_kernels *lu_cpu_kernels(cpu_update_kind update)
{
    static const lu_kernels tables[UPDATE_KINDS] = {
        [UPDATE_BUILTIN] = {.matrix_bytes = builtin_bytes, .create_matrix = builtin_create, SHARED_KERNELS},
        [UPDATE_BLAS] = {.matrix_bytes = blas_bytes, .create_matrix = blas_create, SHARED_KERNELS},
    };
    return &tables[update];
}

const char *cpu_update_name(cpu_update_kind update)
{
    return update == UPDATE_BLAS ? "blas" : "builtin";
}
