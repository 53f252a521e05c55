/* The update in BF16. The instruction only adds, so L is negated as it is paired. */
#include "node/simd_bf16.h"

#define SUBTRACT_PRODUCT(sum, scalar, line) pairs_multiply_add(sum, _mm512_set1_ps(scalar), line)
#include "linpack/cpu/tile_row.h"

SIMD_INLINE void pair_lines(const float *from, int64_t width, int64_t depth, float sign, float *to)
{
    for (int64_t k = 0; k < depth; k += 2, from += 2 * width, to += width) {
        for (int64_t j = 0; j < width; j += LANES) {
            vector second = k + 1 < depth ? vector_load(from + width + j) : (vector){0};
            vector_store(to + j, pairs_from(sign * vector_load(from + j), sign * second));
        }
    }
}

static void pair_rows(cpu_strip strip, int64_t from_row, int64_t depth, int64_t to_row)
{
    pair_lines(strip_row(strip, from_row), strip.width, depth, 1, strip_row(strip, to_row));
}

static void update_strips(const strip_update *update)
{
    for (int64_t tile = 0; tile < update->l.count; tile++) {
        pair_lines(update->l.data + tile * update->l.pitch, LU_TILE, update->depth, -1, update->scratch);
        update_tile_row(update, tile, update->scratch, ceil_div(update->depth, 2));
    }
}

const pair_kernels lu_pair_kernels_bf16 = {pair_rows, update_strips};
