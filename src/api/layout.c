#include "api/layout.h"

#include "linpack/solver.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    int lines, first;
    int64_t block;
} layout_side;

static layout_side side_of(const martlet_layout *layout, matrix_side side)
{
    layout_side found =
        side == SIDE_ROWS ? (layout_side){"row", layout->grid_rows, layout->first_row, layout->block_rows}
                          : (layout_side){"column", layout->grid_columns, layout->first_column, layout->block_columns};
    found.lines += found.lines == 0;
    return found;
}

martlet_status layout_check(const martlet_layout *layout)
{
    for (matrix_side which = 0; which < SIDES; which++) {
        layout_side side = side_of(layout, which);
        if (side.lines < 0 || side.lines > GRID_LONGEST_SIDE)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "the layout's grid_%ss is %d; it must be from 1 to %d", side.name,
                                side.lines, GRID_LONGEST_SIDE);
        if (side.block < (side.lines > 1))
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "the layout's block_%ss is %" PRId64 "; it must be 1 or more",
                                side.name, side.block);
        if (side.first < 0 || side.first >= side.lines)
            return MARTLET_FAIL(MARTLET_BAD_INPUT, "the layout's first_%s is %d; it must be from 0 to %d", side.name,
                                side.first, side.lines - 1);
    }
    return MARTLET_OK;
}

grid_shape layout_grid(const martlet_layout *layout)
{
    return (grid_shape){side_of(layout, SIDE_ROWS).lines, side_of(layout, SIDE_COLUMNS).lines,
                        layout->ranks_by_columns};
}

lu_axis layout_axis(const martlet_layout *layout, int64_t n, matrix_side side, int line)
{
    layout_side dealt = side_of(layout, side);
    return (lu_axis){n, clamp64(dealt.block, 1, n), dealt.lines, (line - dealt.first + dealt.lines) % dealt.lines};
}

martlet_share martlet_layout_share(const martlet_layout *layout, int64_t n, int rank)
{
    grid_shape grid = layout_grid(layout);
    if (layout_check(layout) != MARTLET_OK || n < 1 || n > LU_LARGEST_N || rank < 0 || !grid_includes(grid, rank))
        return (martlet_share){-1, -1};
    lu_axis rows = layout_axis(layout, n, SIDE_ROWS, grid_row_of(grid, rank));
    lu_axis columns = layout_axis(layout, n, SIDE_COLUMNS, grid_column_of(grid, rank));
    return (martlet_share){grid_row_of(grid, rank), grid_column_of(grid, rank), axis_local_length(&rows),
                           axis_local_length(&columns)};
}

int64_t martlet_layout_row(const martlet_layout *layout, int grid_row, int64_t local_row)
{
    lu_axis rows = layout_axis(layout, LU_LARGEST_N, SIDE_ROWS, grid_row);
    return axis_global_index(&rows, local_row);
}

int64_t martlet_layout_column(const martlet_layout *layout, int grid_column, int64_t local_column)
{
    lu_axis columns = layout_axis(layout, LU_LARGEST_N, SIDE_COLUMNS, grid_column);
    return axis_global_index(&columns, local_column);
}
