/*
 * The inner loops, compiled once for each instruction set and number format. They work on two forms of data: a panel's
 * tiles, which are vectors down each column, and the matrix's strips, which are vectors along each row.
 */
#ifndef MARTLET_LINPACK_CPU_MICROKERNELS_H
#define MARTLET_LINPACK_CPU_MICROKERNELS_H

#include "linpack/layout.h"
#include "node/isa.h"

typedef format_real lu_real;
enum { LU_TILE = LU_TILE_BYTES / sizeof(lu_real) };

/* A few columns of the matrix, stored row after row. A row swap moves whole cache lines, and U needs no packing. */
typedef struct {
    lu_real *data;
    int64_t width; /* a whole number of vectors */
} cpu_strip;

static inline lu_real *strip_row(cpu_strip strip, int64_t row)
{
    return strip.data + row * strip.width;
}

/* Consecutive tiles of a panel, from some column on. */
typedef struct {
    lu_real *data;
    int64_t pitch, count;
} tile_run;

static inline tile_run tile_slice(tile_run tiles, range which, int64_t first_column)
{
    return (tile_run){tiles.data + which.begin * tiles.pitch + first_column * LU_TILE, tiles.pitch, range_size(which)};
}

static inline lu_real *tile_element(tile_run tiles, int64_t row, int64_t column)
{
    return tiles.data + row / LU_TILE * tiles.pitch + column * LU_TILE + row % LU_TILE;
}

/* In each strip: the rows from c_row on -= l * the `depth` rows from u_row on. Whole tiles of rows are rewritten. */
typedef struct {
    tile_run l;
    int64_t depth;
    const cpu_strip *strips;
    int64_t strip_count;
    int64_t u_row, c_row;
    lu_real *scratch; /* the thread's own */
} strip_update;

/* Swaps row `first_row + i` with row pivots[i], for each i in turn. */
typedef struct {
    const int64_t *pivots;
    int64_t first_row, count;
} swap_sequence;

/* One step of a Crout factorisation of LU_TILE columns. */
typedef struct {
    int column;         /* to bring up to date and search; LU_TILE only scales the last */
    lu_real scale;      /* for the column before it: the reciprocal of that one's pivot */
    lu_real u[LU_TILE]; /* the column's elements of U */
} leaf_step;

typedef struct {
    int64_t lanes, strip_width;
    void (*update_strips)(const strip_update *update);
    /* Swaps in place, then solves the rows from swaps.first_row on with the unit lower triangle of `l`. */
    void (*solve_strip)(cpu_strip strip, swap_sequence swaps, tile_run l, const lu_real *next_strip);
    /* y[i] -= the strip's row i times x. */
    void (*subtract_rows)(cpu_strip strip, range rows, const double *x, double *y);
    /* Both sizes are whole vectors. */
    void (*transpose)(const lu_real *from, int64_t from_pitch, int64_t rows, int64_t columns, lu_real *to,
                      int64_t to_pitch);
} strip_kernels;

typedef struct {
    /* Columns of tiles, from `depth` on, -= the first `depth` columns * u, which is in strips LU_TILE wide. */
    void (*update_tiles)(tile_run tiles, int64_t depth, int64_t columns, const lu_real *u);
    /* Returns the column's largest element, with its row counted from the first tile. */
    lu_candidate (*advance_leaf)(tile_run tiles, const leaf_step *step);
    /* Without pivoting: divides the tiles by the leaf's upper triangle, whose diagonal has been inverted. */
    void (*divide_leaf)(tile_run tiles, const lu_real *corner);
} tile_kernels;

/* The update in BF16, on FP32 data. Each word of an operand holds a pair of its consecutive elements. */
typedef struct {
    /* Makes the pairs of `depth` rows of U, in half as many rows. */
    void (*pair_rows)(cpu_strip strip, int64_t from_row, int64_t depth, int64_t to_row);
    /* `u_row` is where those are. Each tile of L is paired as it is reached, in the scratch. */
    void (*update_strips)(const strip_update *update);
} pair_kernels;

ISA_DECLARE(strip_kernels, FORMAT_NAMED(lu_strip_kernels));
ISA_DECLARE(tile_kernels, FORMAT_NAMED(lu_tile_kernels));
extern const pair_kernels lu_pair_kernels_bf16;

#endif
