/* The vector dialect of a kernel source. The build compiles such a source once for each SIMD_* macro below. */
#ifndef MARTLET_NODE_SIMD_H
#define MARTLET_NODE_SIMD_H

#include "node/format.h"

#include <stdint.h>

#if defined(SIMD_AVX512)
#define ISA_NAMED(name) JOINED(name, _avx512)
#define SIMD_BYTES 64
#define SIMD_REGISTERS 32
#elif defined(SIMD_AVX2)
#define ISA_NAMED(name) JOINED(name, _avx2)
#define SIMD_BYTES 32
#define SIMD_REGISTERS 16
#elif defined(SIMD_NEON)
#define ISA_NAMED(name) JOINED(name, _neon)
#define SIMD_BYTES 16
#define SIMD_REGISTERS 32
#else
#define ISA_NAMED(name) JOINED(name, _baseline)
#define SIMD_BYTES 16
#define SIMD_REGISTERS 15 /* with no fused multiply-add, one of the 16 holds each product */
#endif

/* Together these keep a small array of vectors in registers. */
#define SIMD_INLINE static inline __attribute__((always_inline))
#define SIMD_PRAGMA(text) _Pragma(#text)
#define UNROLL_BY(count) SIMD_PRAGMA(GCC unroll count)
#if defined(__clang__)
#define UNROLL SIMD_PRAGMA(clang loop unroll(full))
#else
#define UNROLL UNROLL_BY(32)
#endif

/* A loop whose count is a constant only after inlining. Clang unrolls it only if it also has a fixed bound. */
#define UNROLLED_FOR(index, count, most)                 \
    UNROLL                                               \
    for (int64_t index = 0; (index) < (most); (index)++) \
        if ((index) < (count))

/* Lanes of two vectors, chosen by constants. `indices` is the integer vector type of the same shape. */
#if defined(__clang__)
#define SIMD_SHUFFLE(indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SIMD_SHUFFLE(indices, a, b, ...) __builtin_shuffle(a, b, (indices){__VA_ARGS__})
#endif

enum { LANES = SIMD_BYTES / FORMAT_BYTES };

#if FORMAT_BYTES == 8
typedef int64_t lane_index;
#else
typedef int32_t lane_index;
#endif
typedef format_real vector __attribute__((vector_size(SIMD_BYTES), may_alias));
typedef lane_index index_vector __attribute__((vector_size(SIMD_BYTES)));

/* Both take addresses aligned to a vector. */
SIMD_INLINE vector vector_load(const format_real *from)
{
    return *(const vector *)from;
}

SIMD_INLINE void vector_store(format_real *to, vector value)
{
    *(vector *)to = value;
}

SIMD_INLINE vector vector_abs(vector value)
{
    return (vector)((index_vector)value & ~(index_vector)(-(vector){0}));
}

SIMD_INLINE index_vector vector_select(index_vector mask, index_vector yes, index_vector no)
{
    return (mask & yes) | (~mask & no);
}

SIMD_INLINE format_real vector_sum(vector value)
{
    format_real sum = value[0];
    UNROLL
    for (int lane = 1; lane < LANES; lane++)
        sum += value[lane];
    return sum;
}

#endif
