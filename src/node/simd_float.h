/*
 * Single-precision vectors, and the primitives that particle kernels need. One small header for each instruction set
 * supplies these, where a "quad" is 128 bits:
 *
 *   floats_sqrt, floats_round (to nearest), ints_min, ints_max, ints_mask (a bit for each lane that is not zero)
 *   compress_plan, compress_store    store the lanes of a mask side by side; may overwrite a whole vector
 *   quads_load, quads_load_two       quad g of each result comes from record offsets[4 * g]
 *   quads_add                        the reverse, adding two or three quads to each record
 */
#ifndef MARTLET_NODE_SIMD_FLOAT_H
#define MARTLET_NODE_SIMD_FLOAT_H

#include "node/simd.h"

enum { FLOAT_LANES = SIMD_BYTES / sizeof(float), QUADS = FLOAT_LANES / 4 };

typedef float floats __attribute__((vector_size(SIMD_BYTES)));
typedef int32_t ints __attribute__((vector_size(SIMD_BYTES)));
typedef uint32_t words __attribute__((vector_size(SIMD_BYTES)));
typedef float unaligned_floats __attribute__((vector_size(SIMD_BYTES), may_alias, aligned(4)));

#if defined(SIMD_AVX512)
#include "node/simd_avx512.h"
#define IN_EACH_QUAD(pattern) pattern(0), pattern(4), pattern(8), pattern(12)
#elif defined(SIMD_AVX2)
#include "node/simd_avx2.h"
#define IN_EACH_QUAD(pattern) pattern(0), pattern(4)
#else
#include "node/simd_quad.h"
#define IN_EACH_QUAD(pattern) pattern(0)
#endif

#define LANE_NUMBERS(q) (q), (q) + 1, (q) + 2, (q) + 3
#define ZIP_LOW(q) (q), (q) + FLOAT_LANES, (q) + 1, (q) + 1 + FLOAT_LANES
#define ZIP_HIGH(q) ZIP_LOW((q) + 2)
#define LOW_PAIRS(q) (q), (q) + 1, (q) + FLOAT_LANES, (q) + 1 + FLOAT_LANES
#define HIGH_PAIRS(q) LOW_PAIRS((q) + 2)

SIMD_INLINE ints lane_numbers(void)
{
    return (ints){IN_EACH_QUAD(LANE_NUMBERS)};
}

SIMD_INLINE floats floats_from(ints values)
{
    return __builtin_convertvector(values, floats);
}

SIMD_INLINE floats floats_abs(floats values)
{
    return (floats)((ints)values & INT32_MAX);
}

/* Zero where the mask is not set. */
SIMD_INLINE floats floats_where(ints mask, floats values)
{
    return (floats)((ints)values & mask);
}

SIMD_INLINE ints ints_select(ints mask, ints yes, ints no)
{
    return (mask & yes) | (~mask & no);
}

SIMD_INLINE double floats_sum(floats values)
{
    double sum = 0;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        sum += values[lane];
    return sum;
}

/* Transposes each 4 x 4 square that the same quad of four vectors makes. */
SIMD_INLINE void quads_transpose(floats v[4])
{
    floats low_01 = SIMD_SHUFFLE(ints, v[0], v[1], IN_EACH_QUAD(ZIP_LOW));
    floats high_01 = SIMD_SHUFFLE(ints, v[0], v[1], IN_EACH_QUAD(ZIP_HIGH));
    floats low_23 = SIMD_SHUFFLE(ints, v[2], v[3], IN_EACH_QUAD(ZIP_LOW));
    floats high_23 = SIMD_SHUFFLE(ints, v[2], v[3], IN_EACH_QUAD(ZIP_HIGH));
    v[0] = SIMD_SHUFFLE(ints, low_01, low_23, IN_EACH_QUAD(LOW_PAIRS));
    v[1] = SIMD_SHUFFLE(ints, low_01, low_23, IN_EACH_QUAD(HIGH_PAIRS));
    v[2] = SIMD_SHUFFLE(ints, high_01, high_23, IN_EACH_QUAD(LOW_PAIRS));
    v[3] = SIMD_SHUFFLE(ints, high_01, high_23, IN_EACH_QUAD(HIGH_PAIRS));
}

/* out[k][lane] = table[offsets[lane] + k], for k below 4 or 8. Far faster than a gather instruction for each k. */
SIMD_INLINE void records_load(const float *table, const uint32_t *offsets, int count, floats *out)
{
    UNROLL
    for (int i = 0; i < 4; i++) {
        if (count == 4)
            out[i] = quads_load(table, offsets + i);
        else
            quads_load_two(table, offsets + i, &out[i], &out[4 + i]);
    }
    quads_transpose(out);
    if (count == 8)
        quads_transpose(out + 4);
}

/* table[offsets[lane] + k] += values[k][lane], for k below 8 or 12. Offsets may repeat. Records are 64-byte aligned. */
SIMD_INLINE void records_add(float *table, const uint32_t *offsets, int count, floats values[12])
{
    quads_transpose(values);
    quads_transpose(values + 4);
    if (count == 12)
        quads_transpose(values + 8);
    UNROLL
    for (int i = 0; i < 4; i++)
        quads_add(table, offsets + i, count / 4,
                  (floats[]){values[i], values[4 + i], count == 12 ? values[8 + i] : (floats){0}});
}

#endif
