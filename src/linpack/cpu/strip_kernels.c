/* Kernels on the matrix's strips. Compiled once for each instruction set and number format. */
#include "linpack/cpu/tile_row.h"
#include "node/simd_transpose.h"

enum { LINE_ELEMENTS = CACHE_LINE / sizeof(lu_real) };

static void update_strips(const strip_update *update)
{
    for (int64_t tile = 0; tile < update->l.count; tile++)
        update_tile_row(update, tile, update->l.data + tile * update->l.pitch, update->depth);
}

SIMD_INLINE void swap_vectors(lu_real *columns, int64_t width, swap_sequence swaps, int vectors)
{
    for (int64_t i = 0; i < swaps.count; i++) {
        lu_real *upper = columns + (swaps.first_row + i) * width;
        lu_real *lower = columns + swaps.pivots[i] * width;
        UNROLLED_FOR (v, vectors, BLOCK_VECTORS) {
            vector kept = vector_load(upper + v * LANES);
            vector_store(upper + v * LANES, vector_load(lower + v * LANES));
            vector_store(lower + v * LANES, kept);
        }
    }
}

/* Fetches the rows that some of the swaps will touch in another strip of the same width. */
SIMD_INLINE void prefetch_swaps(const lu_real *strip, int64_t width, swap_sequence swaps, range which)
{
    for (int64_t i = which.begin; i < min64(which.end, swaps.count); i++) {
        for (int64_t j = 0; j < width; j += LINE_ELEMENTS) {
            __builtin_prefetch(strip + (swaps.first_row + i) * width + j, 0, 2);
            __builtin_prefetch(strip + swaps.pivots[i] * width + j, 0, 2);
        }
    }
}

/* Forward substitution for the block of rows at `row`: a multiply by the rows above, then the triangle in registers. */
SIMD_INLINE void solve_block(lu_real *u, int64_t width, tile_run l, int64_t row, int vectors)
{
    const lu_real *scalars = tile_element(l, row, 0);
    vector_lines target = strip_lines(u + row * width, width, vectors);
    register_block block;
    block_load(&block, target);
    UNROLL_BY(2)
    for (int64_t k = 0; k < row; k++)
        block_subtract(&block, scalars, strip_lines(u, width, vectors), k);
    UNROLL
    for (int s = 1; s < BLOCK_SCALARS; s++) {
        UNROLLED_FOR (k, s, BLOCK_SCALARS) {
            UNROLLED_FOR (v, vectors, BLOCK_VECTORS)
                block.sums[s][v] -= scalars[(row + k) * LU_TILE + s] * block.sums[k][v];
        }
    }
    block_store(&block, target);
}

static void solve_strip(cpu_strip strip, swap_sequence swaps, tile_run l, const lu_real *next_strip)
{
    for (int64_t j = 0; j < strip.width; j += STRIP_WIDTH)
        WITH_CONSTANT_VECTORS((strip.width - j) / LANES, swap_vectors, strip.data + j, strip.width, swaps);
    lu_real *u = strip_row(strip, swaps.first_row);
    for (int64_t row = 0; row < l.count * LU_TILE; row += BLOCK_SCALARS) {
        if (next_strip)
            prefetch_swaps(next_strip, strip.width, swaps, (range){row, row + BLOCK_SCALARS});
        for (int64_t j = 0; j < strip.width; j += STRIP_WIDTH)
            WITH_CONSTANT_VECTORS((strip.width - j) / LANES, solve_block, u + j, strip.width, l, row);
    }
}

/* In FP64, whatever the strip holds. */
static void subtract_rows(cpu_strip strip, range rows, const double *x, double *y)
{
    enum { DOUBLES = SIMD_BYTES / sizeof(double) };
    typedef double doubles __attribute__((vector_size(SIMD_BYTES), may_alias));
    typedef lu_real stored __attribute__((vector_size(DOUBLES * sizeof(lu_real)), may_alias));
    for (int64_t i = rows.begin; i < rows.end; i++) {
        doubles sums = {0};
        for (int64_t j = 0; j < strip.width; j += DOUBLES)
            sums += __builtin_convertvector(*(const stored *)(strip_row(strip, i) + j), doubles) *
                    *(const doubles *)(x + j);
        double sum = 0;
        UNROLL
        for (int lane = 0; lane < DOUBLES; lane++)
            sum += sums[lane];
        y[i] -= sum;
    }
}

static void transpose(const lu_real *from, int64_t from_pitch, int64_t rows, int64_t columns, lu_real *to,
                      int64_t to_pitch)
{
    for (int64_t i = 0; i < rows; i += LANES) {
        for (int64_t j = 0; j < columns; j += LANES) {
            vector square[LANES];
            UNROLL
            for (int lane = 0; lane < LANES; lane++)
                square[lane] = vector_load(from + (i + lane) * from_pitch + j);
            vector_transpose(square);
            UNROLL
            for (int lane = 0; lane < LANES; lane++)
                vector_store(to + (j + lane) * to_pitch + i, square[lane]);
        }
    }
}

const strip_kernels ISA_NAMED(FORMAT_NAMED(lu_strip_kernels)) = {LANES,       STRIP_WIDTH,   update_strips,
                                                                 solve_strip, subtract_rows, transpose};
