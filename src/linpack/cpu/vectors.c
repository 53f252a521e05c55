/* The kernels of the substitutions. They work in FP64. */
#include "linpack/cpu/matrix.h"

typedef struct {
    const lu_matrix *matrix;
    range strips, rows;
    double *x, *y; /* x starts at the block */
} vector_job;

static vector_job job_for(const lu_matrix *matrix, int64_t block, range rows, const lu_vectors *vectors)
{
    const lu_layout *layout = &matrix->layout;
    double *x = (double *)vectors->x.host + axis_blocks_before(&layout->columns, block) * layout_block_pitch(layout);
    return (vector_job){matrix, matrix_block_strips(matrix, block), rows, x, vectors->y.host};
}

static void copy_b(const void *arguments, const cpu_piece *piece)
{
    (void)piece;
    const vector_job *job = arguments;
    for (int64_t row = job->rows.begin; row < job->rows.end; row++)
        job->y[row] = *strip_row(job->matrix->strips[job->strips.begin], row);
}

device_event cpu_copy_b(lu_matrix *matrix, const lu_vectors *vectors, device_order order)
{
    vector_job job = job_for(matrix, layout_panels(&matrix->layout), (range){0, matrix->rows}, vectors);
    return cpu_submit(matrix->device, (cpu_job){copy_b, CPU_ARGUMENTS(job), .pieces = 1}, order);
}

/* Strip by strip from the right: the triangle within the strip, then its product with the rows above. */
static void solve_upper(const void *arguments, const cpu_piece *piece)
{
    (void)piece;
    const vector_job *job = arguments;
    for (int64_t s = job->strips.end - 1; s >= job->strips.begin; s--) {
        cpu_strip strip = job->matrix->strips[s];
        int64_t first = matrix_columns_between(job->matrix, job->strips.begin, s);
        int64_t count = min64(strip.width, range_size(job->rows) - first);
        int64_t top = min64(job->rows.begin + first, job->rows.end); /* a strip may be all padding */
        double *x = job->x + first;
        for (int64_t i = count - 1; i >= 0; i--) {
            const lu_real *u = strip_row(strip, top + i);
            double sum = job->y[top + i];
            for (int64_t j = count - 1; j > i; j--)
                sum -= u[j] * x[j];
            x[i] = job->y[top + i] = sum / u[i];
        }
        job->matrix->on_strips->subtract_rows(strip, (range){job->rows.begin, top}, x, job->y);
    }
}

/* The same from the left, with ones on the diagonal. */
static void solve_lower(const void *arguments, const cpu_piece *piece)
{
    (void)piece;
    const vector_job *job = arguments;
    for (int64_t s = job->strips.begin; s < job->strips.end; s++) {
        cpu_strip strip = job->matrix->strips[s];
        int64_t first = matrix_columns_between(job->matrix, job->strips.begin, s);
        int64_t top = job->rows.begin + first;
        double *x = job->x + first;
        for (int64_t i = 0; i < min64(strip.width, job->rows.end - top); i++) {
            const lu_real *l = strip_row(strip, top + i);
            double sum = job->y[top + i];
            for (int64_t j = 0; j < i; j++)
                sum -= l[j] * x[j];
            x[i] = job->y[top + i] = sum;
        }
        job->matrix->on_strips->subtract_rows(strip, (range){top + strip.width, job->rows.end}, x, job->y);
    }
}

device_event cpu_solve_diagonal(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                device_order order)
{
    const lu_axis *axis = &matrix->layout.rows;
    range rows = {axis_indices_before(axis, block), axis_indices_before(axis, block + 1)};
    vector_job job = job_for(matrix, block, rows, vectors);
    return cpu_submit(
        matrix->device,
        (cpu_job){triangle == TRIANGLE_UPPER ? solve_upper : solve_lower, CPU_ARGUMENTS(job), .pieces = 1}, order);
}

static void eliminate(const void *arguments, const cpu_piece *piece)
{
    const vector_job *job = arguments;
    range rows = range_part(job->rows, piece->index, piece->count);
    for (int64_t s = job->strips.begin; s < job->strips.end; s++) {
        const double *x = job->x + matrix_columns_between(job->matrix, job->strips.begin, s);
        job->matrix->on_strips->subtract_rows(job->matrix->strips[s], rows, x, job->y);
    }
}

device_event cpu_eliminate(lu_matrix *matrix, int64_t block, range local_rows, const lu_vectors *vectors,
                           device_order order)
{
    enum { ROWS_PER_PIECE = 256 };
    vector_job job = job_for(matrix, block, local_rows, vectors);
    int64_t pieces = ceil_div(range_size(local_rows), ROWS_PER_PIECE);
    return cpu_submit(matrix->device, (cpu_job){eliminate, CPU_ARGUMENTS(job), .pieces = pieces}, order);
}
