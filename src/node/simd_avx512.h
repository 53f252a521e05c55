/* See simd_float.h. */
#ifndef MARTLET_NODE_SIMD_AVX512_H
#define MARTLET_NODE_SIMD_AVX512_H

#include <immintrin.h>

SIMD_INLINE floats floats_sqrt(floats values)
{
    return _mm512_sqrt_ps(values);
}

SIMD_INLINE ints floats_round(floats values)
{
    return (ints)_mm512_cvtps_epi32(values);
}

SIMD_INLINE ints ints_min(ints a, ints b)
{
    return (ints)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

SIMD_INLINE ints ints_max(ints a, ints b)
{
    return (ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

SIMD_INLINE unsigned ints_mask(ints values)
{
    return _mm512_test_epi32_mask((__m512i)values, (__m512i)values);
}

/* One permutation serves every column, and is cheaper than compressing each. */
SIMD_INLINE ints compress_plan(unsigned mask)
{
    ints lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (ints)_mm512_mask_compress_epi32((__m512i)lanes, (__mmask16)mask, (__m512i)lanes);
}

SIMD_INLINE void compress_store(void *to, ints values, ints plan)
{
    _mm512_storeu_si512(to, _mm512_permutexvar_epi32((__m512i)plan, (__m512i)values));
}

SIMD_INLINE floats quads_load(const float *table, const uint32_t *offsets)
{
    __m512 quads = _mm512_castps128_ps512(_mm_load_ps(table + offsets[0]));
    quads = _mm512_insertf32x4(quads, _mm_load_ps(table + offsets[4]), 1);
    quads = _mm512_insertf32x4(quads, _mm_load_ps(table + offsets[8]), 2);
    return _mm512_insertf32x4(quads, _mm_load_ps(table + offsets[12]), 3);
}

SIMD_INLINE __m512 load_halves(const float *low, const float *high)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_load_ps(low)), _mm256_load_ps(high), 1);
}

enum { EVEN_QUADS = 0x88, ODD_QUADS = 0xDD, LOW_QUADS = 0x44, HIGH_QUADS = 0xEE };

SIMD_INLINE void quads_load_two(const float *table, const uint32_t *offsets, floats *first, floats *second)
{
    __m512 low = load_halves(table + offsets[0], table + offsets[4]);
    __m512 high = load_halves(table + offsets[8], table + offsets[12]);
    *first = _mm512_shuffle_f32x4(low, high, EVEN_QUADS);
    *second = _mm512_shuffle_f32x4(low, high, ODD_QUADS);
}

SIMD_INLINE void add_to_record(float *record, __m512 values, int count)
{
    if (count == 3)
        _mm512_store_ps(record, _mm512_load_ps(record) + values);
    else
        _mm256_store_ps(record, _mm256_load_ps(record) + _mm512_castps512_ps256(values));
}

/* Three quads are added as a whole cache line, with zeros for the fourth. */
SIMD_INLINE void quads_add(float *table, const uint32_t *offsets, int count, const floats quads[3])
{
    __m512 low_01 = _mm512_shuffle_f32x4(quads[0], quads[1], LOW_QUADS);
    __m512 high_01 = _mm512_shuffle_f32x4(quads[0], quads[1], HIGH_QUADS);
    enum { THREE_QUADS = 0x0FFF };
    add_to_record(table + offsets[0], _mm512_maskz_shuffle_f32x4(THREE_QUADS, low_01, quads[2], 0x08), count);
    add_to_record(table + offsets[4], _mm512_maskz_shuffle_f32x4(THREE_QUADS, low_01, quads[2], 0x1D), count);
    add_to_record(table + offsets[8], _mm512_maskz_shuffle_f32x4(THREE_QUADS, high_01, quads[2], 0x28), count);
    add_to_record(table + offsets[12], _mm512_maskz_shuffle_f32x4(THREE_QUADS, high_01, quads[2], 0x3D), count);
}

#endif
