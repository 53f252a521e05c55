/* The update of one tile's rows across some strips, whatever the operands' format. */
#ifndef MARTLET_LINPACK_CPU_TILE_ROW_H
#define MARTLET_LINPACK_CPU_TILE_ROW_H

#include "linpack/cpu/register_block.h"

enum { STRIP_WIDTH = BLOCK_VECTORS * LANES };

SIMD_INLINE vector_lines strip_lines(lu_real *start, int64_t pitch, int vectors)
{
    vector_lines lines = {.pitch = pitch, .count = vectors};
    UNROLLED_FOR (v, vectors, BLOCK_VECTORS)
        lines.start[v] = start + v * LANES;
    return lines;
}

SIMD_INLINE void update_tile(const lu_real *l, lu_real *u, lu_real *c, int64_t depth, prefetch_stream next_c,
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
 * `l` and the strips' U have `lines` lines each. U stays in the level 2 cache while L and C stream past. Each multiply
 * fetches its strip's next tile of C, and its share of the next tile of L.
 */
SIMD_INLINE void update_tile_row(const strip_update *update, int64_t tile, const lu_real *l, int64_t lines)
{
    int64_t l_share = ceil_div(update->depth, update->strip_count) * LU_TILE;
    prefetch_stream next_c = prefetch_over((int64_t)LU_TILE * STRIP_WIDTH, lines);
    prefetch_stream next_l = prefetch_over(l_share, lines);
    int64_t row = update->c_row + tile * LU_TILE;
    for (int64_t s = 0; s < update->strip_count; s++) {
        cpu_strip strip = update->strips[s];
        next_c.next = (const char *)strip_row(strip, row + LU_TILE);
        next_l.next = (const char *)(update->l.data + (tile + 1) * update->l.pitch + s * l_share);
        WITH_CONSTANT_VECTORS(strip.width / LANES, update_tile, l, strip_row(strip, update->u_row),
                              strip_row(strip, row), lines, next_c, next_l);
    }
}

#endif
