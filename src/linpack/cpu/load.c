/* Making the system from its recipe, and storing it. */
#include "linpack/cpu/matrix.h"

#include <string.h>

enum { PATCH = 64 };

typedef struct {
    lu_matrix *matrix;
    lu_system system;
} load_job;

/* `first` is the place of those columns in the strip. */
static void load_columns(const load_job *job, range columns, cpu_strip strip, int64_t first)
{
    double patch[PATCH][PATCH];
    for (int64_t row = 0; row < job->matrix->rows; row += PATCH) {
        range rows = {row, min64(row + PATCH, job->matrix->rows)};
        layout_fill(&job->matrix->layout, &job->system, rows, columns, patch[0], PATCH);
        for (int64_t i = 0; i < range_size(rows); i++)
            for (int64_t j = 0; j < range_size(columns); j++)
                strip_row(strip, row + i)[first + j] = (lu_real)patch[i][j];
    }
}

static void load_block(const void *arguments, const cpu_piece *piece)
{
    const load_job *job = arguments;
    const lu_matrix *matrix = job->matrix;
    range columns = layout_block_columns(&matrix->layout, piece->index);
    range strips = matrix_strips(matrix, (range){piece->index, piece->index + 1});
    for (int64_t s = strips.begin; s < strips.end; s++) {
        cpu_strip strip = matrix->strips[s];
        int64_t end = min64(columns.begin + strip.width, columns.end);
        memset(strip.data, 0, matrix->stored_rows * strip.width * sizeof(lu_real));
        for (int64_t j = columns.begin; j < end; j += PATCH)
            load_columns(job, (range){j, min64(j + PATCH, end)}, strip, j - columns.begin);
        columns.begin = end;
    }
}

device_event cpu_load(lu_matrix *matrix, const lu_system *system, device_order order)
{
    load_job job = {matrix, *system};
    return cpu_submit(matrix->device,
                      (cpu_job){load_block, CPU_ARGUMENTS(job), .pieces = layout_local_blocks(&matrix->layout)}, order);
}
