/* Transposes a square of vectors in registers, by log2(LANES) rounds of interleaving. */
#ifndef MARTLET_NODE_SIMD_TRANSPOSE_H
#define MARTLET_NODE_SIMD_TRANSPOSE_H

#include "node/simd.h"

#if SIMD_BYTES / FORMAT_BYTES == 16
#define LOW_HALVES 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define HIGH_HALVES 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#elif SIMD_BYTES / FORMAT_BYTES == 8
#define LOW_HALVES 0, 8, 1, 9, 2, 10, 3, 11
#define HIGH_HALVES 4, 12, 5, 13, 6, 14, 7, 15
#elif SIMD_BYTES / FORMAT_BYTES == 4
#define LOW_HALVES 0, 4, 1, 5
#define HIGH_HALVES 2, 6, 3, 7
#else
#define LOW_HALVES 0, 2
#define HIGH_HALVES 1, 3
#endif

SIMD_INLINE void vector_transpose(vector square[LANES])
{
    UNROLL
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        vector mixed[LANES];
        UNROLL
        for (int64_t i = 0; i < LANES / 2; i++) {
            mixed[2 * i] = SIMD_SHUFFLE(index_vector, square[i], square[i + LANES / 2], LOW_HALVES);
            mixed[2 * i + 1] = SIMD_SHUFFLE(index_vector, square[i], square[i + LANES / 2], HIGH_HALVES);
        }
        UNROLL
        for (int i = 0; i < LANES; i++)
            square[i] = mixed[i];
    }
}

#endif
