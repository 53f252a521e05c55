/* The outer-product loop under every multiply: a block of sums that stays in registers. */
#ifndef MARTLET_LINPACK_CPU_REGISTER_BLOCK_H
#define MARTLET_LINPACK_CPU_REGISTER_BLOCK_H

#include "base/memory.h"
#include "linpack/cpu/microkernels.h"
#include "node/simd.h"

#ifndef SUBTRACT_PRODUCT
#define SUBTRACT_PRODUCT(sum, scalar, line) ((sum) - (scalar) * (line))
#endif

/* The largest block that leaves registers for one line of vectors and one scalar. */
enum { BLOCK_SCALARS = SIMD_REGISTERS >= 32 ? 8 : 4, BLOCK_VECTORS = SIMD_REGISTERS >= 16 ? 3 : 2 };

typedef struct {
    vector sums[BLOCK_SCALARS][BLOCK_VECTORS];
} register_block;

/* Where a block's vectors are in memory. `count` must be known at compile time. */
typedef struct {
    lu_real *start[BLOCK_VECTORS];
    int64_t pitch;
    int count;
} vector_lines;

/* Calls `function(arguments, n)` with `count`, from 1 to BLOCK_VECTORS, turned into a constant n. */
#define WITH_CONSTANT_VECTORS(count, function, ...)                  \
    ((count) >= BLOCK_VECTORS ? function(__VA_ARGS__, BLOCK_VECTORS) \
     : (count) == 1           ? function(__VA_ARGS__, 1)             \
                              : function(__VA_ARGS__, BLOCK_VECTORS - 1))

SIMD_INLINE void block_load(register_block *block, vector_lines from)
{
    UNROLL
    for (int s = 0; s < BLOCK_SCALARS; s++) {
        UNROLLED_FOR (v, from.count, BLOCK_VECTORS)
            block->sums[s][v] = vector_load(from.start[v] + s * from.pitch);
    }
}

SIMD_INLINE void block_store(const register_block *block, vector_lines to)
{
    UNROLL
    for (int s = 0; s < BLOCK_SCALARS; s++) {
        UNROLLED_FOR (v, to.count, BLOCK_VECTORS)
            vector_store(to.start[v] + s * to.pitch, block->sums[s][v]);
    }
}

/* Subtracts the outer product of line k of `scalars`, whose lines are LU_TILE apart, and line k of `vectors`. */
SIMD_INLINE void block_subtract(register_block *block, const lu_real *scalars, vector_lines vectors, int64_t k)
{
    vector line[BLOCK_VECTORS];
    UNROLLED_FOR (v, vectors.count, BLOCK_VECTORS)
        line[v] = vector_load(vectors.start[v] + k * vectors.pitch);
    UNROLL
    for (int s = 0; s < BLOCK_SCALARS; s++) {
        UNROLLED_FOR (v, vectors.count, BLOCK_VECTORS)
            block->sums[s][v] = SUBTRACT_PRODUCT(block->sums[s][v], scalars[k * LU_TILE + s], line[v]);
    }
}

/* Memory to fetch for a later multiply: in even steps while this one runs, and at its start if that is not enough. */
typedef struct {
    const char *next;
    int64_t step, lines_at_start;
} prefetch_stream;

enum { STEPS_PER_ROUND = 4 };

SIMD_INLINE prefetch_stream prefetch_over(int64_t elements, int64_t depth)
{
    int64_t bytes = elements * (int64_t)sizeof(lu_real);
    int64_t rounds = max64(depth / STEPS_PER_ROUND, 1);
    return (prefetch_stream){NULL, min64(ceil_div(bytes, rounds), CACHE_LINE), ceil_div(bytes, CACHE_LINE) - rounds};
}

SIMD_INLINE void prefetch_step(prefetch_stream *stream)
{
    __builtin_prefetch(stream->next);
    stream->next += stream->step;
}

/* Subtracts `depth` outer products. */
SIMD_INLINE void block_multiply(register_block *block, const lu_real *scalars, vector_lines vectors, int64_t depth,
                                prefetch_stream first, prefetch_stream second)
{
    for (int64_t i = 0; i < first.lines_at_start; i++)
        prefetch_step(&first);
    for (int64_t i = 0; i < second.lines_at_start; i++)
        prefetch_step(&second);
    int64_t k = 0;
    for (; k + STEPS_PER_ROUND <= depth; k += STEPS_PER_ROUND) {
        prefetch_step(&first);
        block_subtract(block, scalars, vectors, k);
        block_subtract(block, scalars, vectors, k + 1);
        prefetch_step(&second);
        block_subtract(block, scalars, vectors, k + 2);
        block_subtract(block, scalars, vectors, k + 3);
    }
    for (; k < depth; k++)
        block_subtract(block, scalars, vectors, k);
}

#endif
