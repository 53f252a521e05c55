/* See simd_float.h. For NEON and the baseline, where a vector is one quad and plain C says it all. */
#ifndef MARTLET_NODE_SIMD_QUAD_H
#define MARTLET_NODE_SIMD_QUAD_H

SIMD_INLINE floats floats_sqrt(floats v)
{
    return (floats){__builtin_sqrtf(v[0]), __builtin_sqrtf(v[1]), __builtin_sqrtf(v[2]), __builtin_sqrtf(v[3])};
}

/* Adds a half with the value's sign, and truncates. */
SIMD_INLINE ints floats_round(floats values)
{
    floats half = (floats)(((ints)values & INT32_MIN) | (ints)((floats){0} + 0.5F));
    return __builtin_convertvector(values + half, ints);
}

SIMD_INLINE ints ints_min(ints a, ints b)
{
    return b ^ ((a ^ b) & (a < b));
}

SIMD_INLINE ints ints_max(ints a, ints b)
{
    return a ^ b ^ ints_min(a, b);
}

SIMD_INLINE unsigned ints_mask(ints values)
{
    ints bits = (values != 0) & (ints){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

/* Where each lane goes. One that is not wanted is overwritten by the next, or lands past the end. */
SIMD_INLINE ints compress_plan(unsigned mask)
{
    int first = (int)(mask & 1);
    int second = first + (int)(mask >> 1 & 1);
    return (ints){0, first, second, second + (int)(mask >> 2 & 1)};
}

SIMD_INLINE void compress_store(void *to, ints values, ints plan)
{
    typedef int32_t any_word __attribute__((may_alias));
    UNROLL
    for (int lane = 0; lane < 4; lane++)
        ((any_word *)to)[plan[lane]] = values[lane];
}

SIMD_INLINE floats quads_load(const float *table, const uint32_t *offsets)
{
    return *(const floats *)(table + offsets[0]);
}

SIMD_INLINE void quads_load_two(const float *table, const uint32_t *offsets, floats *first, floats *second)
{
    *first = quads_load(table, offsets);
    *second = quads_load(table + 4, offsets);
}

SIMD_INLINE void quads_add(float *table, const uint32_t *offsets, int count, const floats quads[3])
{
    UNROLLED_FOR (q, count, 3)
        ((floats *)(table + offsets[0]))[q] += quads[q];
}

#endif
