/* A panel being factored, shared by its recursion (panel.c) and its leaves (leaf.c). */
#ifndef MARTLET_LINPACK_CPU_PANEL_H
#define MARTLET_LINPACK_CPU_PANEL_H

#include "linpack/cpu/matrix.h"

/*
 * Every rank of the grid column factors its own copy of the diagonal block along with its rows below. So all know the
 * row that a pivot displaces, and one all-reduce for each column is the only message.
 */
typedef struct {
    lu_matrix *matrix;
    lu_panel panel;
    const lu_pivot_exchange *exchange;
    cpu_crew *crew;
    tile_run tiles;
    bool holds_diagonal;
} panel_work;

/* A thread is worth waking for this many tiles. */
enum { TILES_PER_THREAD = 48 };

/* A thread's share of some tiles. It stays nearly the same from step to step, and so stays in that thread's cache. */
static inline range crew_share(const panel_work *work, int64_t first_tile, int part, int parts)
{
    return range_part((range){first_tile, work->tiles.count}, part, parts);
}

static inline int split_tiles(const panel_work *work, crew_task task, void *context)
{
    return crew_split(work->crew, work->tiles.count / TILES_PER_THREAD, task, context);
}

#define factor_leaf FORMAT_NAMED(factor_leaf)

/* Factors the LU_TILE columns from `first_column` on, which must be up to date. Swaps whole rows of the panel. */
void factor_leaf(const panel_work *work, int64_t first_column);

#endif
