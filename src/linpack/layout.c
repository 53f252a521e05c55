#include "linpack/layout.h"

range layout_block_columns(const lu_layout *layout, int64_t local_block)
{
    const lu_axis *columns = &layout->columns;
    int64_t block = axis_global_block(columns, local_block);
    return block == layout_panels(layout) ? (range){columns->length, columns->length + 1} : axis_span(columns, block);
}

int64_t layout_row_bytes(const lu_layout *layout, range local_blocks)
{
    /* Only the last two can be narrow: A's last, and b. */
    int64_t narrow = max64(local_blocks.begin, local_blocks.end - 2);
    int64_t elements = (narrow - local_blocks.begin) * layout_block_pitch(layout);
    for (int64_t block = narrow; block < local_blocks.end; block++)
        elements += round_up(range_size(layout_block_columns(layout, block)), LU_TILE);
    return elements * layout->element_bytes;
}

lu_panel layout_panel(const lu_layout *layout, int64_t index, device_buffer buffer)
{
    return (lu_panel){
        .index = index,
        .width = range_size(axis_span(&layout->columns, index)),
        .below = {axis_indices_before(&layout->rows, index + 1), axis_local_length(&layout->rows)},
        .buffer = buffer,
    };
}
