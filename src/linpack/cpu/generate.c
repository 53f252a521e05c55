/* The two kernels that make the system from its recipe: one to store it, one to check a solution against it. */
#include "linpack/cpu/matrix.h"

#include <math.h>
#include <string.h>

typedef struct {
    lu_matrix *matrix;
    lu_system system;
    const double *x;
    lu_row_sums *sums;
} system_job;

/* Fills consecutive local rows, which are consecutive in the whole matrix only within a block. */
static void fill_local_rows(const system_job *job, range rows, range columns, double *out, int64_t pitch)
{
    const lu_axis *axis = &job->matrix->layout.rows;
    for (int64_t row = rows.begin; row < rows.end;) {
        int64_t count = min64(rows.end - row, axis->block_size - row % axis->block_size);
        int64_t first = axis_global_index(axis, row);
        job->system.fill(&job->system, (range){first, first + count}, columns, out + (row - rows.begin) * pitch, pitch);
        row += count;
    }
}

static void load_block(const void *arguments, const cpu_piece *piece)
{
    const system_job *job = arguments;
    const lu_matrix *matrix = job->matrix;
    range columns = layout_block_columns(&matrix->layout, piece->index);
    range strips = matrix_strips(matrix, (range){piece->index, piece->index + 1});
    for (int64_t s = strips.begin; s < strips.end; s++) {
        cpu_strip strip = matrix->strips[s];
        int64_t count = min64(strip.width, range_size(columns));
        memset(strip.data, 0, matrix->stored_rows * strip.width * sizeof(double));
        fill_local_rows(job, (range){0, matrix->rows}, (range){columns.begin, columns.begin + count}, strip.data,
                        strip.width);
        columns.begin += count;
    }
}

device_event cpu_load(lu_matrix *matrix, const lu_system *system, device_order order)
{
    system_job job = {.matrix = matrix, .system = *system};
    return cpu_submit(matrix->device,
                      (cpu_job){load_block, CPU_ARGUMENTS(job), .pieces = layout_local_blocks(&matrix->layout)}, order);
}

enum { PATCH_ROWS = 128, PATCH_COLUMNS = 32 };

typedef double patch_row[PATCH_COLUMNS];

static void add_a(const patch_row a, int64_t columns, const double *x, lu_row_sums *sums)
{
    double product = 0;
    double magnitude = 0;
    for (int64_t j = 0; j < columns; j++) {
        product += a[j] * x[j];
        magnitude += fabs(a[j]);
    }
    sums->residual -= product;
    sums->magnitude += magnitude;
}

static void add_b(double b, lu_row_sums *sums)
{
    sums->residual += b;
    sums->b = b;
}

static void sum_block(const system_job *job, range rows, int64_t block, patch_row *patch)
{
    const lu_layout *layout = &job->matrix->layout;
    range columns = layout_block_columns(layout, block);
    for (int64_t j = 0; j < range_size(columns); j += PATCH_COLUMNS) {
        range part = {columns.begin + j, min64(columns.begin + j + PATCH_COLUMNS, columns.end)};
        fill_local_rows(job, rows, part, patch[0], PATCH_COLUMNS);
        for (int64_t i = 0; i < range_size(rows); i++) {
            lu_row_sums *sums = &job->sums[rows.begin + i];
            if (part.begin == job->system.n)
                add_b(patch[i][0], sums);
            else
                add_a(patch[i], range_size(part), job->x + block * layout_block_pitch(layout) + j, sums);
        }
    }
}

static void sum_some_rows(const void *arguments, const cpu_piece *piece)
{
    const system_job *job = arguments;
    range rows = {piece->index * PATCH_ROWS, min64((piece->index + 1) * PATCH_ROWS, job->matrix->rows)};
    patch_row patch[PATCH_ROWS] = {0};
    for (int64_t block = 0; block < layout_local_blocks(&job->matrix->layout); block++)
        sum_block(job, rows, block, patch);
}

device_event cpu_sum_rows(lu_matrix *matrix, const lu_system *system, device_buffer x, device_buffer sums,
                          device_order order)
{
    system_job job = {matrix, *system, x.host, sums.host};
    return cpu_submit(matrix->device,
                      (cpu_job){sum_some_rows, CPU_ARGUMENTS(job), .pieces = ceil_div(matrix->rows, PATCH_ROWS)},
                      order);
}
