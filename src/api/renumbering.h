/*
 * A system's rows may come in any order, and its columns too if the unknowns follow. So the caller's matrix need not
 * be dealt again to fit the solver's blocks. Each line of the grid, a row or a column of ranks, keeps the local indices
 * that it has, as far as the solver's share for that line goes. Only the surplus moves, to the lines that are short.
 */
#ifndef MARTLET_API_RENUMBERING_H
#define MARTLET_API_RENUMBERING_H

#include "api/layout.h"

/* Local indices that are consecutive both for the caller and for the solver. Two lines share one run at most. */
typedef struct {
    int given_line, solver_line;
    int64_t given_first, solver_first, count;
} index_run;

/* Of one side. There is room for one run more. Release `runs` with free(). */
typedef struct {
    index_run *runs;
    int count;
} renumbering;

/* `solver` is that side as any of its lines sees it. */
martlet_status renumbering_create(const martlet_layout *layout, matrix_side side, lu_axis solver, renumbering *made);

#endif
