#include "linpack/grid.h"

int grid_row_of(grid_shape shape, int seat)
{
    return shape.column_major ? seat % shape.p : seat / shape.q;
}

int grid_column_of(grid_shape shape, int seat)
{
    return shape.column_major ? seat / shape.p : seat % shape.q;
}

int grid_seat_at(grid_shape shape, int row, int column)
{
    return shape.column_major ? column * shape.p + row : row * shape.q + column;
}

lu_grid grid_create(MPI_Comm parent, grid_shape shape, int seat)
{
    lu_grid grid = {shape, seat, MPI_COMM_NULL, MPI_COMM_NULL, MPI_COMM_NULL};
    MPI_Comm_split(parent, grid_includes(shape, seat) ? 0 : MPI_UNDEFINED, seat, &grid.all);
    if (grid.all == MPI_COMM_NULL)
        return grid;
    int row = grid_row_of(shape, seat);
    int column = grid_column_of(shape, seat);
    MPI_Comm_split(grid.all, row, column, &grid.row);
    MPI_Comm_split(grid.all, column, row, &grid.column);
    return grid;
}

void grid_destroy(lu_grid *grid)
{
    if (grid->all == MPI_COMM_NULL)
        return;
    MPI_Comm_free(&grid->column);
    MPI_Comm_free(&grid->row);
    MPI_Comm_free(&grid->all);
}

lu_layout grid_layout(grid_shape shape, int seat, int64_t n, int64_t nb, lu_precision precision)
{
    int64_t block_size = min64(nb, n);
    return (lu_layout){
        .rows = {n, block_size, shape.p, grid_row_of(shape, seat), shape.row_deal},
        .columns = {n, block_size, shape.q, grid_column_of(shape, seat), shape.column_deal,
                    .to_and_fro = !shape.is_plain},
        .precision = precision,
        .element_bytes = precision_element_bytes(precision),
        .is_one_section = shape.is_plain,
    };
}
