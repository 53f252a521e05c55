/* See simd_float.h. */
#ifndef MARTLET_NODE_SIMD_AVX2_H
#define MARTLET_NODE_SIMD_AVX2_H

#include <immintrin.h>

SIMD_INLINE floats floats_sqrt(floats values)
{
    return _mm256_sqrt_ps(values);
}

SIMD_INLINE ints floats_round(floats values)
{
    return (ints)_mm256_cvtps_epi32(values);
}

SIMD_INLINE ints ints_min(ints a, ints b)
{
    return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

SIMD_INLINE ints ints_max(ints a, ints b)
{
    return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

SIMD_INLINE unsigned ints_mask(ints values)
{
    return _mm256_movemask_ps((__m256)(values != 0));
}

/* The numbers of a mask's set lanes, a byte each. Each level lists the plans without and with one more lane. */
#define PLANS_1(later) (later), (later) << 8
#define PLANS_2(later) PLANS_1(later), PLANS_1((later) << 8 | 1)
#define PLANS_3(later) PLANS_2(later), PLANS_2((later) << 8 | 2)
#define PLANS_4(later) PLANS_3(later), PLANS_3((later) << 8 | 3)
#define PLANS_5(later) PLANS_4(later), PLANS_4((later) << 8 | 4)
#define PLANS_6(later) PLANS_5(later), PLANS_5((later) << 8 | 5)
#define PLANS_7(later) PLANS_6(later), PLANS_6((later) << 8 | 6)

SIMD_INLINE ints compress_plan(unsigned mask)
{
    static const uint64_t plans[256] = {PLANS_7(0ULL), PLANS_7(7ULL)};
    return (ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&plans[mask]));
}

SIMD_INLINE void compress_store(void *to, ints values, ints plan)
{
    _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32((__m256i)values, (__m256i)plan));
}

SIMD_INLINE floats quads_load(const float *table, const uint32_t *offsets)
{
    return _mm256_set_m128(_mm_load_ps(table + offsets[4]), _mm_load_ps(table + offsets[0]));
}

SIMD_INLINE void quads_load_two(const float *table, const uint32_t *offsets, floats *first, floats *second)
{
    *first = quads_load(table, offsets);
    *second = quads_load(table + 4, offsets);
}

SIMD_INLINE void quads_add(float *table, const uint32_t *offsets, int count, const floats quads[3])
{
    float *low = table + offsets[0];
    float *high = table + offsets[4];
    _mm256_store_ps(low, _mm256_load_ps(low) + _mm256_permute2f128_ps(quads[0], quads[1], 0x20));
    _mm256_store_ps(high, _mm256_load_ps(high) + _mm256_permute2f128_ps(quads[0], quads[1], 0x31));
    if (count == 3) {
        _mm_store_ps(low + 8, _mm_load_ps(low + 8) + _mm256_castps256_ps128(quads[2]));
        _mm_store_ps(high + 8, _mm_load_ps(high + 8) + _mm256_extractf128_ps(quads[2], 1));
    }
}

#endif
