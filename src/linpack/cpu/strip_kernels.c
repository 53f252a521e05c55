/* Kernels on the matrix's strips. Compiled once for each instruction set. */
#include "linpack/cpu/microkernels.h"
#include "linpack/cpu/register_block.h"
#include "node/simd_transpose.h"

enum { STRIP_WIDTH = BLOCK_VECTORS * LANES, LINE_ELEMENTS = CACHE_LINE / sizeof(double) };

SIMD_INLINE vector_lines strip_lines(double *start, int64_t pitch, int vectors)
{
    vector_lines lines = {.pitch = pitch, .count = vectors};
    UNROLLED_FOR (v, vectors, BLOCK_VECTORS)
        lines.start[v] = start + v * LANES;
    return lines;
}

SIMD_INLINE void update_tile(const double *l, double *u, double *c, int64_t depth, prefetch_stream next_c,
                             prefetch_stream next_l, int vectors)
{
    int64_t width = (int64_t)vectors * LANES;
    for (int64_t row = 0; row < LU_TILE; row += BLOCK_SCALARS) {
        register_block block;
        vector_lines target = strip_lines(c + row * width, width, vectors);
        block_load(&block, target);
        block_multiply(&block, l + row, strip_lines(u, width, vectors), depth, next_c, next_l);
        block_store(&block, target);
    }
}

/*
 * The strips' rows of U stay in the level 2 cache while L and C stream past. Each multiply fetches its strip's next
 * tile of C, and its share of the next tile of L.
 */
static void update_strips(const strip_update *update)
{
    int64_t depth = update->depth;
    int64_t l_share = ceil_div(depth, update->strip_count) * LU_TILE;
    prefetch_stream next_c = prefetch_over((int64_t)LU_TILE * STRIP_WIDTH, depth);
    prefetch_stream next_l = prefetch_over(l_share, depth);
    for (int64_t tile = 0; tile < update->l.count; tile++) {
        const double *l = update->l.data + tile * update->l.pitch;
        int64_t row = update->c_row + tile * LU_TILE;
        for (int64_t s = 0; s < update->strip_count; s++) {
            cpu_strip strip = update->strips[s];
            next_c.next = (const char *)strip_row(strip, row + LU_TILE);
            next_l.next = (const char *)(l + update->l.pitch + s * l_share);
            WITH_CONSTANT_VECTORS(strip.width / LANES, update_tile, l, strip_row(strip, update->u_row),
                                  strip_row(strip, row), depth, next_c, next_l);
        }
    }
}

SIMD_INLINE void swap_vectors(double *columns, int64_t width, swap_sequence swaps, int vectors)
{
    for (int64_t i = 0; i < swaps.count; i++) {
        double *upper = columns + (swaps.first_row + i) * width;
        double *lower = columns + swaps.pivots[i] * width;
        UNROLLED_FOR (v, vectors, BLOCK_VECTORS) {
            vector kept = vector_load(upper + v * LANES);
            vector_store(upper + v * LANES, vector_load(lower + v * LANES));
            vector_store(lower + v * LANES, kept);
        }
    }
}

/* Fetches the rows that some of the swaps will touch in another strip of the same width. */
SIMD_INLINE void prefetch_swaps(const double *strip, int64_t width, swap_sequence swaps, range which)
{
    for (int64_t i = which.begin; i < min64(which.end, swaps.count); i++) {
        for (int64_t j = 0; j < width; j += LINE_ELEMENTS) {
            __builtin_prefetch(strip + (swaps.first_row + i) * width + j, 0, 2);
            __builtin_prefetch(strip + swaps.pivots[i] * width + j, 0, 2);
        }
    }
}

/* Forward substitution for the block of rows at `row`: a multiply by the rows above, then the triangle in registers. */
SIMD_INLINE void solve_block(double *u, int64_t width, tile_run l, int64_t row, int vectors)
{
    const double *scalars = tile_element(l, row, 0);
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

static void solve_strip(cpu_strip strip, swap_sequence swaps, tile_run l, const double *next_strip)
{
    for (int64_t j = 0; j < strip.width; j += STRIP_WIDTH)
        WITH_CONSTANT_VECTORS((strip.width - j) / LANES, swap_vectors, strip.data + j, strip.width, swaps);
    double *u = strip_row(strip, swaps.first_row);
    for (int64_t row = 0; row < l.count * LU_TILE; row += BLOCK_SCALARS) {
        if (next_strip)
            prefetch_swaps(next_strip, strip.width, swaps, (range){row, row + BLOCK_SCALARS});
        for (int64_t j = 0; j < strip.width; j += STRIP_WIDTH)
            WITH_CONSTANT_VECTORS((strip.width - j) / LANES, solve_block, u + j, strip.width, l, row);
    }
}

static void subtract_rows(cpu_strip strip, range rows, const double *x, double *y)
{
    for (int64_t i = rows.begin; i < rows.end; i++) {
        vector sum = {0};
        for (int64_t j = 0; j < strip.width; j += LANES)
            sum += vector_load(strip_row(strip, i) + j) * vector_load(x + j);
        y[i] -= vector_sum(sum);
    }
}

static void transpose(const double *from, int64_t from_pitch, int64_t rows, int64_t columns, double *to,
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

const strip_kernels ISA_NAMED(lu_strip_kernels) = {LANES,       STRIP_WIDTH,   update_strips,
                                                   solve_strip, subtract_rows, transpose};
