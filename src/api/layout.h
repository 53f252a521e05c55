/* The caller's block-cyclic layout, in the solver's own terms. Only layout_check takes an invalid one. */
#ifndef MARTLET_API_LAYOUT_H
#define MARTLET_API_LAYOUT_H

#include "linpack/grid.h"
#include "martlet/solver.h"

typedef enum { SIDE_ROWS, SIDE_COLUMNS, SIDES } matrix_side;

martlet_status layout_check(const martlet_layout *layout);

grid_shape layout_grid(const martlet_layout *layout);

/* One side of the matrix, as a row or column of the grid sees it. */
lu_axis layout_axis(const martlet_layout *layout, int64_t n, matrix_side side, int line);

#endif
