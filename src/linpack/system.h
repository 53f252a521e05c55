/* The system to solve, as a recipe: any part can be made on demand, so the check needs no second copy of A. */
#ifndef MARTLET_LINPACK_SYSTEM_H
#define MARTLET_LINPACK_SYSTEM_H

#include "base/arith.h"
#include "linpack/precision.h"

/* A rectangle of a rank's part of [A|b], in local rows and columns; but b's column is n. */
typedef struct {
    range rows, columns;
    const double *values; /* column after column */
    int64_t leading;
} system_part;

static inline range range_overlap(range a, range b)
{
    return (range){max64(a.begin, b.begin), min64(a.end, b.end)};
}

typedef struct lu_system {
    int64_t n;
    /* Writes a rectangle of [A|b] row by row, `pitch` elements apart. Called from many threads at once. */
    void (*fill)(const struct lu_system *system, range rows, range columns, double *out, int64_t pitch);
    const void *context;
    /* If the rank's part is stored, this is all of it, so that a product can read it where it lies. */
    const system_part *parts;
    int part_count;
} lu_system;

/*
 * The benchmark's system, the same as HPL's: s(0) = 100, s(k) = 6364136223846793005 s(k-1) + 1 modulo 2^64, and entry
 * (i, j) is 1/2 - s(jn + i + 1) / 2^64. For a precision without pivoting, the diagonal is (n + 1) / 4 instead:
 * just over what the magnitudes of a row's other entries sum to on average.
 */
lu_system lu_benchmark_system(int64_t n, lu_precision precision);

#endif
