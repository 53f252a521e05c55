/* The benchmark's residual check, against the system made afresh. */
#include "linpack/schedule.h"

#include <math.h>

/* A NaN counts as infinite, since fmax and MPI_MAX would lose it. */
static double larger_magnitude(double largest, double value)
{
    return isnan(value) ? INFINITY : fmax(largest, fabs(value));
}

static void sum_local_rows(void *context)
{
    lu_solver *lu = context;
    lu_await_event(
        lu, lu->kernels->sum_rows(lu->matrix, &lu->problem.system, lu->vectors.x, lu->row_sums, (device_order){0}));
}

lu_accuracy lu_check(lu_solver *lu)
{
    const lu_grid *grid = lu->problem.grid;
    int64_t rows = axis_local_length(&lu->layout.rows);
    lu_row_sums *sums = lu->row_sums.host;
    lu->device->ops->drive(lu->device, sum_local_rows, lu);
    MPI_Allreduce(MPI_IN_PLACE, sums, (int)(rows * sizeof *sums / sizeof(double)), MPI_DOUBLE, MPI_SUM, grid->row);

    lu_accuracy found = {0};
    for (int64_t i = 0; i < rows; i++) {
        found.norm_r = larger_magnitude(found.norm_r, sums[i].residual);
        found.norm_a = larger_magnitude(found.norm_a, sums[i].magnitude);
        found.norm_b = larger_magnitude(found.norm_b, sums[i].b);
    }
    const double *x = lu->vectors.x.host;
    int64_t x_count = lu_x_offset(&lu->layout, layout_panels(&lu->layout)) / (int64_t)sizeof *x;
    for (int64_t i = 0; i < x_count; i++)
        found.norm_x = larger_magnitude(found.norm_x, x[i]);
    MPI_Allreduce(MPI_IN_PLACE, &found, sizeof found / sizeof(double), MPI_DOUBLE, MPI_MAX, grid->all);

    double scale = 0x1p-53 * (found.norm_a * found.norm_x + found.norm_b) * (double)lu->problem.system.n;
    found.residual = found.norm_r / scale;
    return found;
}
