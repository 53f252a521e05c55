/* Applying a panel on the device: moving rows, solving for U, and the update. */
#include "linpack/gpu/resident_matrix.h"

static int64_t padded_columns(const lu_matrix *matrix, range blocks)
{
    return layout_row_bytes(&matrix->layout, blocks) / matrix->layout.element_bytes;
}

static gpu_block upload_row_numbers(const lu_matrix *matrix, gpu_queue queue, const int64_t *numbers, int64_t count)
{
    upload(queue, numbers, matrix->areas[AREA_ROW_NUMBERS], 0, count * (int64_t)sizeof *numbers);
    return block_by_rows(matrix->areas[AREA_ROW_NUMBERS], 1);
}

device_event resident_pack_rows(lu_matrix *matrix, range blocks, const lu_row_list *rows, device_order order)
{
    gpu_queue queue = resident_begin(matrix, order);
    int64_t columns = padded_columns(matrix, blocks);
    int64_t row_bytes = columns * matrix->layout.element_bytes;
    gpu_block numbers = upload_row_numbers(matrix, queue, rows->local_rows, rows->count);
    gpu_launch(queue, (gpu_call){KERNEL_gather_rows, rows->count * columns, resident_block(matrix, 0, blocks.begin),
                                 block_by_rows(matrix->areas[AREA_ROWS], columns), numbers, rows->count, columns});
    download(queue, buffer_at(rows->buffer, rows->first_slot * row_bytes), matrix->areas[AREA_ROWS], 0,
             rows->count * row_bytes);
    return resident_end(queue);
}

static void unpack_rows(const lu_matrix *matrix, gpu_queue queue, range blocks, const lu_panel *panel,
                        const lu_arrivals *arrivals)
{
    const lu_row_list *displaced = &arrivals->displaced;
    accelerator_memory area = matrix->areas[AREA_ROWS];
    int64_t columns = padded_columns(matrix, blocks);
    int64_t row_bytes = columns * matrix->layout.element_bytes;
    upload(queue, buffer_at(displaced->buffer, displaced->first_slot * row_bytes), area, 0,
           displaced->count * row_bytes);
    gpu_block numbers = upload_row_numbers(matrix, queue, displaced->local_rows, displaced->count);
    gpu_launch(queue, (gpu_call){KERNEL_scatter_rows, displaced->count * columns, block_by_rows(area, columns),
                                 resident_block(matrix, 0, blocks.begin), numbers, displaced->count, columns});

    upload(queue, arrivals->pivot_rows.host, area, 0, panel->width * row_bytes);
    numbers = upload_row_numbers(matrix, queue, arrivals->slots, panel->width);
    gpu_block u = resident_block(matrix, panel_u_row(&matrix->layout, panel, matrix->rows), blocks.begin);
    gpu_launch(queue, (gpu_call){KERNEL_gather_rows, panel->width * columns, block_by_rows(area, columns), u, numbers,
                                 panel->width, columns});
}

device_event resident_solve_rows(lu_matrix *matrix, range blocks, const lu_panel *panel, const lu_arrivals *arrivals,
                                 device_order order)
{
    gpu_queue queue = resident_begin_with(matrix, panel, order);
    int64_t columns = padded_columns(matrix, blocks);
    int64_t u_row = panel_u_row(&matrix->layout, panel, matrix->rows);
    if (arrivals)
        unpack_rows(matrix, queue, blocks, panel, arrivals);
    else if (precision_pivots(matrix->layout.precision))
        gpu_launch(queue,
                   (gpu_call){KERNEL_swap_rows, columns, resident_block(matrix, 0, blocks.begin),
                              .c = block_by_rows(resident_pivots(matrix, panel), 1), panel->width, columns, u_row});
    gpu_solve_lower(queue, resident_panel_block(matrix, panel), resident_block(matrix, u_row, blocks.begin),
                    panel->width, columns);
    return resident_end(queue);
}

device_event resident_update(compute_device *device, lu_matrix *matrix, range blocks, const lu_panel *panel,
                             device_order order)
{
    (void)device;
    gpu_queue queue = resident_begin_with(matrix, panel, order);
    resident_end(queue); /* the time counts from here */
    gpu_multiply(queue,
                 (gpu_product){
                     .a = block_from(resident_panel_block(matrix, panel), panel->width, 0),
                     .b = resident_block(matrix, panel_u_row(&matrix->layout, panel, matrix->rows), blocks.begin),
                     .c = resident_block(matrix, panel->below.begin, blocks.begin),
                     .m = range_size(panel->below),
                     .n = padded_columns(matrix, blocks),
                     .k = panel->width,
                     .is_update = true,
                 });
    if (queue.stream == STREAM_BULK)
        matrix->update_flops += layout_update_flops(&matrix->layout, blocks, panel);
    return accelerator_mark_busy(matrix->program.device, queue.stream);
}
