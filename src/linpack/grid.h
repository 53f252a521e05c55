/* The P x Q grid of ranks. */
#ifndef MARTLET_LINPACK_GRID_H
#define MARTLET_LINPACK_GRID_H

#include "linpack/layout.h"

#include <mpi.h>

enum { GRID_LONGEST_SIDE = 1000000 };

typedef struct {
    int p, q;
    bool column_major; /* consecutive ranks go down a column, not along a row */
    bool is_plain;     /* as in reference HPL: columns are dealt cyclically, and no update runs beside a row swap */
    const block_deal *row_deal, *column_deal; /* NULL for equal shares */
} grid_shape;

typedef struct {
    grid_shape shape;
    int seat;                  /* the rank that this one stands for in the shape */
    MPI_Comm all, row, column; /* the whole grid, and this rank's row and column of it; null on a spare rank */
} lu_grid;

/* The grid takes the first P x Q seats. */
static inline bool grid_includes(grid_shape shape, int seat)
{
    return seat < (int64_t)shape.p * shape.q;
}

int grid_row_of(grid_shape shape, int seat);
int grid_column_of(grid_shape shape, int seat);
int grid_seat_at(grid_shape shape, int row, int column);

/* Collective over `parent`, as is grid_destroy. Each rank has a different seat, such as its own number. */
lu_grid grid_create(MPI_Comm parent, grid_shape shape, int seat);
void grid_destroy(lu_grid *grid);

/* One seat's part of a system of order n. */
lu_layout grid_layout(grid_shape shape, int seat, int64_t n, int64_t nb, lu_precision precision);

#endif
