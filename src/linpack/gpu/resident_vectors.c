/* The substitutions on the device. The vectors live on the host, and each kernel copies the part that it uses. */
#include "linpack/gpu/resident_matrix.h"

enum { TRIANGLE_ROWS = 32 };

/* They share the areas for x and y, so all go to one stream. */
static gpu_queue begin(lu_matrix *matrix, device_order order)
{
    order.queue = QUEUE_URGENT;
    return resident_begin(matrix, order);
}

static gpu_block y_from(const lu_matrix *matrix, int64_t row)
{
    return block_from(block_by_rows(matrix->areas[AREA_Y], 1), row, 0);
}

static void upload_y(const lu_matrix *matrix, gpu_queue queue, const lu_vectors *vectors, range rows)
{
    int64_t offset = rows.begin * (int64_t)sizeof(double);
    upload(queue, buffer_at(vectors->y, offset), matrix->areas[AREA_Y], offset,
           range_size(rows) * (int64_t)sizeof(double));
}

static void download_y(const lu_matrix *matrix, gpu_queue queue, double *to, range rows)
{
    download(queue, to, matrix->areas[AREA_Y], rows.begin * (int64_t)sizeof *to,
             range_size(rows) * (int64_t)sizeof *to);
}

static double *x_of(const lu_matrix *matrix, const lu_vectors *vectors, int64_t local_block)
{
    return (double *)vectors->x.host + local_block * layout_block_pitch(&matrix->layout);
}

device_event resident_copy_b(lu_matrix *matrix, const lu_vectors *vectors, device_order order)
{
    gpu_queue queue = begin(matrix, order);
    gpu_block b = resident_block(matrix, 0, layout_local_blocks(&matrix->layout) - 1);
    gpu_launch(queue, (gpu_call){KERNEL_widen_column, matrix->rows, b, y_from(matrix, 0), .rows = matrix->rows});
    download_y(matrix, queue, vectors->y.host, (range){0, matrix->rows});
    return resident_end(queue);
}

device_event resident_solve_diagonal(lu_matrix *matrix, int64_t block, lu_triangle triangle, const lu_vectors *vectors,
                                     device_order order)
{
    gpu_queue queue = begin(matrix, order);
    const lu_layout *layout = &matrix->layout;
    range rows = {axis_indices_before(&layout->rows, block), axis_indices_before(&layout->rows, block + 1)};
    int64_t local_block = axis_blocks_before(&layout->columns, block);
    gpu_block diagonal = resident_block(matrix, rows.begin, local_block);
    bool is_lower = triangle == TRIANGLE_LOWER;
    int64_t steps = ceil_div(range_size(rows), TRIANGLE_ROWS);
    upload_y(matrix, queue, vectors, rows);
    for (int64_t step = 0; step < steps; step++) {
        range solved = range_part((range){0, range_size(rows)}, is_lower ? step : steps - 1 - step, steps);
        range rest = is_lower ? (range){solved.end, range_size(rows)} : (range){0, solved.begin};
        gpu_block x = y_from(matrix, rows.begin + solved.begin);
        gpu_launch(queue, (gpu_call){KERNEL_solve_vector, 1, block_from(diagonal, solved.begin, solved.begin), x,
                                     .rows = range_size(solved), .first = is_lower});
        gpu_launch(queue,
                   (gpu_call){KERNEL_subtract_product, range_size(rest), block_from(diagonal, rest.begin, solved.begin),
                              x, y_from(matrix, rows.begin + rest.begin), range_size(rest), range_size(solved)});
    }
    download_y(matrix, queue, (double *)vectors->y.host + rows.begin, rows);
    download_y(matrix, queue, x_of(matrix, vectors, local_block), rows);
    return resident_end(queue);
}

device_event resident_eliminate(lu_matrix *matrix, int64_t block, range local_rows, const lu_vectors *vectors,
                                device_order order)
{
    gpu_queue queue = begin(matrix, order);
    int64_t local_block = axis_blocks_before(&matrix->layout.columns, block);
    int64_t width = range_size(axis_span(&matrix->layout.columns, block));
    upload(queue, x_of(matrix, vectors, local_block), matrix->areas[AREA_X], 0, width * (int64_t)sizeof(double));
    upload_y(matrix, queue, vectors, local_rows);
    gpu_launch(queue, (gpu_call){KERNEL_subtract_product, range_size(local_rows),
                                 resident_block(matrix, local_rows.begin, local_block),
                                 block_by_rows(matrix->areas[AREA_X], 1), y_from(matrix, local_rows.begin),
                                 range_size(local_rows), width});
    download_y(matrix, queue, (double *)vectors->y.host + local_rows.begin, local_rows);
    return resident_end(queue);
}
