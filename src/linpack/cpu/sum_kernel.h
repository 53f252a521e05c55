/* The inner loop of a product with the system, compiled once for each instruction set. */
#ifndef MARTLET_LINPACK_CPU_SUM_KERNEL_H
#define MARTLET_LINPACK_CPU_SUM_KERNEL_H

#include "base/memory.h"
#include "node/isa.h"

enum { SUM_PATCH = 64, SUM_PARTS = CACHE_LINE / sizeof(double) };

/* A square of the system with its part of x, and each row's sums so far, in parts that are added at the end. */
typedef struct {
    _Alignas(CACHE_LINE) double a[SUM_PATCH][SUM_PATCH];
    double x[SUM_PATCH];
    double products[SUM_PATCH][SUM_PARTS], magnitudes[SUM_PATCH][SUM_PARTS];
} sum_patch;

typedef struct {
    /* `columns` is a multiple of SUM_PARTS. */
    void (*add_patch)(sum_patch *patch, int64_t rows, int64_t columns);
    /* Adds to each row's sums, from a matrix that is stored column after column. */
    void (*add_columns)(const double *a, int64_t leading, int64_t rows, int64_t columns, const double *x,
                        double *products, double *magnitudes);
} sum_kernel;

ISA_DECLARE(sum_kernel, lu_sum_kernel);

#endif
