#include "linpack/layout.h"

#include <math.h>

range layout_block_columns(const lu_layout *layout, int64_t local_block)
{
    const lu_axis *columns = &layout->columns;
    int64_t block = axis_global_block(columns, local_block);
    return block == layout_panels(layout) ? (range){columns->length, columns->length + 1} : axis_span(columns, block);
}

/* Consecutive local rows are consecutive in the whole matrix only within a block. */
void layout_fill(const lu_layout *layout, const lu_system *system, range local_rows, range columns, double *out,
                 int64_t pitch)
{
    const lu_axis *axis = &layout->rows;
    for (int64_t row = local_rows.begin; row < local_rows.end;) {
        int64_t count = min64(local_rows.end - row, axis->block_size - row % axis->block_size);
        int64_t first = axis_global_index(axis, row);
        system->fill(system, (range){first, first + count}, columns, out + (row - local_rows.begin) * pitch, pitch);
        row += count;
    }
}

static int64_t padded_columns(const lu_layout *layout, range local_blocks, int64_t multiple)
{
    /* Only the last two can be narrow: A's last, and b. */
    int64_t narrow = max64(local_blocks.begin, local_blocks.end - 2);
    int64_t columns = (narrow - local_blocks.begin) * round_up(layout->columns.block_size, multiple);
    for (int64_t block = narrow; block < local_blocks.end; block++)
        columns += round_up(range_size(layout_block_columns(layout, block)), multiple);
    return columns;
}

int64_t layout_column_count(const lu_layout *layout, range local_blocks)
{
    return padded_columns(layout, local_blocks, 1);
}

int64_t layout_first_column(const lu_layout *layout, int64_t local_block)
{
    return padded_columns(layout, (range){0, local_block}, layout_tile(layout));
}

int64_t layout_row_bytes(const lu_layout *layout, range local_blocks)
{
    return padded_columns(layout, local_blocks, layout_tile(layout)) * layout->element_bytes;
}

double layout_update_flops(const lu_layout *layout, range local_blocks, const lu_panel *panel)
{
    return 2 * (double)(range_size(panel->below) * panel->width) * (double)layout_column_count(layout, local_blocks);
}

/*
 * A panel's threads wait for each other at every column, so it gets only as many as will finish it well within the
 * update that runs beside it. The two compare as the panel's width to the local columns that remain.
 */
double layout_panel_threads(const lu_layout *layout, const lu_panel *panel, double threads)
{
    const double margin = 3;
    int64_t remaining = layout_local_blocks(layout) - axis_blocks_before(&layout->columns, panel->index);
    return ceil(threads * fmin(1, margin / (double)remaining));
}

lu_panel layout_panel(const lu_layout *layout, int64_t index, device_buffer buffer)
{
    return (lu_panel){
        .index = index,
        .width = range_size(axis_span(&layout->columns, index)),
        .tile_rows = layout_tile(layout),
        .below = {axis_indices_before(&layout->rows, index + 1), axis_local_length(&layout->rows)},
        .buffer = buffer,
    };
}
