/* AVX-512's BF16 multiply. Each FP32 lane of an operand holds a pair of BF16 numbers. */
#ifndef MARTLET_NODE_SIMD_BF16_H
#define MARTLET_NODE_SIMD_BF16_H

#include "node/simd.h"

#include <immintrin.h>

/* Rounds two vectors, and pairs them lane by lane. */
SIMD_INLINE vector pairs_from(vector first, vector second)
{
    const index_vector lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    index_vector interleaved = lanes | (lanes + LANES) << 16;
    return (vector)_mm512_permutexvar_epi16((__m512i)interleaved, (__m512i)_mm512_cvtne2ps_pbh(second, first));
}

/* Adds both products of each lane's pairs. */
SIMD_INLINE vector pairs_multiply_add(vector sum, vector a, vector b)
{
    return _mm512_dpbf16_ps(sum, (__m512bh)a, (__m512bh)b);
}

#endif
