/* The last level of a panel: Crout's method on one tile's width of columns, which passes over them once for each. */
#include "linpack/cpu/panel.h"

#include <math.h>
#include <string.h>

typedef struct {
    const panel_work *work;
    int64_t first_column;
    lu_real (*corner)[LU_TILE]; /* the leaf's square on the diagonal, as [column][row] */
    leaf_step step;
} leaf;

/* The rows of a panel are numbered through its tiles, so those below the diagonal block start after its padding. */
static int64_t first_row_below(const panel_work *work)
{
    return panel_diagonal_tiles(&work->panel) * LU_TILE;
}

static int64_t global_row(const panel_work *work, int64_t row)
{
    const lu_axis *axis = &work->matrix->layout.rows;
    if (row < first_row_below(work))
        return axis_span(axis, work->panel.index).begin + row;
    return axis_global_index(axis, work->panel.below.begin + row - first_row_below(work));
}

static void advance_share(void *context, int part, int parts)
{
    const leaf *self = context;
    const panel_work *work = self->work;
    range share = crew_share(work, self->first_column / LU_TILE + 1, part, parts);
    /* Rows of the diagonal block are offered only by the rank that holds it. */
    int64_t offered = work->holds_diagonal ? 0 : panel_diagonal_tiles(&work->panel);
    offered = clamp64(offered, share.begin, share.end);
    const tile_kernels *kernels = work->matrix->on_tiles;
    if (offered > share.begin)
        kernels->advance_leaf(tile_slice(work->tiles, (range){share.begin, offered}, self->first_column), &self->step);
    lu_candidate best =
        kernels->advance_leaf(tile_slice(work->tiles, (range){offered, share.end}, self->first_column), &self->step);
    best.row += offered * LU_TILE;
    /* The padding is zero, and so never wins, unless a failed accelerator has sent rubbish. */
    if (best.row >= first_row_below(work) + range_size(work->panel.below))
        best.magnitude = -1;
    work->matrix->searches[part].best = best;
}

/* What advance_leaf does to whole tiles, for the corner's rows that are not yet pivots. */
static lu_candidate advance_corner(const leaf *self)
{
    int column = self->step.column;
    lu_candidate best = {.magnitude = -1};
    for (int row = column; row < LU_TILE; row++) {
        if (column > 0)
            self->corner[column - 1][row] *= self->step.scale;
        lu_real value = self->corner[column][row];
        for (int k = 0; k < column; k++)
            value -= self->corner[k][row] * self->step.u[k];
        self->corner[column][row] = value;
        if (self->work->holds_diagonal) /* fmax, so that even a column of NaNs has a pivot */
            best = candidate_better(best, (lu_candidate){fmax(fabs((double)value), 0), self->first_column + row});
    }
    return best;
}

static lu_candidate find_local_pivot(leaf *self)
{
    lu_candidate best = advance_corner(self);
    int parts = split_tiles(self->work, advance_share, self);
    for (int part = 0; part < parts; part++)
        best = candidate_better(best, self->work->matrix->searches[part].best);
    return best;
}

static void copy_row(const lu_real *from, int64_t from_step, lu_real *to, int64_t to_step, int64_t count)
{
    for (int64_t j = 0; j < count; j++)
        to[j * to_step] = from[j * from_step];
}

static int64_t swap_alone(const panel_work *work, int64_t row, lu_candidate best)
{
    lu_real *upper = tile_element(work->tiles, row, 0);
    lu_real *lower = tile_element(work->tiles, best.row, 0);
    for (int64_t j = 0; j < work->panel.width * LU_TILE; j += LU_TILE) {
        lu_real kept = upper[j];
        upper[j] = lower[j];
        lower[j] = kept;
    }
    return global_row(work, best.row);
}

static int64_t swap_among_ranks(const panel_work *work, int64_t row, lu_candidate best)
{
    lu_candidate *candidate = work->matrix->candidate;
    lu_real *elements = (lu_real *)(candidate + 1);
    int64_t width = work->panel.width;
    int64_t own_offer = best.magnitude >= 0 ? global_row(work, best.row) : -1;
    *candidate = (lu_candidate){best.magnitude, own_offer};
    if (own_offer >= 0)
        copy_row(tile_element(work->tiles, best.row, 0), LU_TILE, elements, 1, width);
    work->exchange->choose_pivot(work->exchange, candidate);

    lu_real *upper = tile_element(work->tiles, row, 0);
    int64_t in_diagonal = candidate->row - global_row(work, 0);
    if (in_diagonal < width || candidate->row == own_offer)
        copy_row(upper, LU_TILE, tile_element(work->tiles, in_diagonal < width ? in_diagonal : best.row, 0), LU_TILE,
                 width);
    copy_row(elements, 1, upper, LU_TILE, width);
    return candidate->row;
}

static lu_real reciprocal(lu_real pivot)
{
    return pivot != 0 ? 1 / pivot : 0;
}

/* Finishes the new pivot's row of U within the leaf, and sets up the next column's step. */
static void complete_pivot_row(leaf *self)
{
    int row = self->step.column;
    for (int column = row + 1; column < LU_TILE; column++)
        for (int k = 0; k < row; k++)
            self->corner[column][row] -= self->corner[k][row] * self->corner[column][k];
    self->step.scale = reciprocal(self->corner[row][row]);
    self->step.column++;
    for (int k = 0; k <= row && row + 1 < LU_TILE; k++)
        self->step.u[k] = self->corner[row + 1][k];
}

static void divide_share(void *context, int part, int parts)
{
    const leaf *self = context;
    range share = crew_share(self->work, self->first_column / LU_TILE + 1, part, parts);
    lu_real inverted[LU_TILE][LU_TILE];
    memcpy(inverted, self->corner, sizeof inverted);
    for (int j = 0; j < LU_TILE; j++)
        inverted[j][j] = reciprocal(inverted[j][j]);
    self->work->matrix->on_tiles->divide_leaf(tile_slice(self->work->tiles, share, self->first_column), inverted[0]);
}

/* With no search to wait for, the corner is factored alone, and one pass does all the rows below. */
static void factor_without_pivoting(leaf *self, range columns, int64_t *pivots)
{
    for (int64_t column = columns.begin; column < columns.end; column++) {
        advance_corner(self);
        pivots[column] = global_row(self->work, column);
        complete_pivot_row(self);
    }
    split_tiles(self->work, divide_share, self);
}

void factor_leaf(const panel_work *work, int64_t first_column)
{
    int64_t *pivots = work->panel.buffer.host;
    leaf self = {work, first_column, (lu_real(*)[LU_TILE])tile_element(work->tiles, first_column, first_column), {0}};
    range columns = {first_column, min64(first_column + LU_TILE, work->panel.width)};
    if (!precision_pivots(work->matrix->layout.precision)) {
        factor_without_pivoting(&self, columns, pivots);
        return;
    }
    for (int64_t column = columns.begin; column < columns.end; column++) {
        lu_candidate best = find_local_pivot(&self);
        pivots[column] = work->exchange ? swap_among_ranks(work, column, best) : swap_alone(work, column, best);
        complete_pivot_row(&self);
    }
    split_tiles(work, advance_share, &self); /* scales the last column */
}
