#include "linpack/grid.h"

#include "node/message.h"

static int row_of(grid_shape shape, int rank)
{
    return shape.column_major ? rank % shape.p : rank / shape.q;
}

static int column_of(grid_shape shape, int rank)
{
    return shape.column_major ? rank / shape.p : rank % shape.q;
}

lu_grid grid_create(MPI_Comm parent, grid_shape shape)
{
    lu_grid grid = {shape, comm_rank(parent), MPI_COMM_NULL, MPI_COMM_NULL, MPI_COMM_NULL};
    MPI_Comm_split(parent, grid_includes(shape, grid.rank) ? 0 : MPI_UNDEFINED, grid.rank, &grid.all);
    if (grid.all == MPI_COMM_NULL)
        return grid;
    int row = row_of(shape, grid.rank);
    int column = column_of(shape, grid.rank);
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

lu_layout grid_layout(grid_shape shape, int rank, int64_t n, int64_t nb, lu_precision precision)
{
    int64_t block_size = min64(nb, n);
    return (lu_layout){
        .rows = {n, block_size, shape.p, row_of(shape, rank), shape.row_deal},
        .columns = {n, block_size, shape.q, column_of(shape, rank), shape.column_deal, .to_and_fro = true},
        .precision = precision,
        .element_bytes = precision_element_bytes(precision),
    };
}
