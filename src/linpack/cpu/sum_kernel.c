#include "linpack/cpu/sum_kernel.h"

#include "node/simd.h"

#include <math.h>

static void add_patch(sum_patch *patch, int64_t rows, int64_t columns)
{
    for (int64_t i = 0; i < rows; i++) {
        vector products = vector_load(patch->products[i]);
        vector magnitudes = vector_load(patch->magnitudes[i]);
        for (int64_t j = 0; j < columns; j += LANES) {
            vector a = vector_load(&patch->a[i][j]);
            products += a * vector_load(&patch->x[j]);
            magnitudes += vector_abs(a);
        }
        vector_store(patch->products[i], products);
        vector_store(patch->magnitudes[i], magnitudes);
    }
}

SIMD_INLINE void add_group(const double *a, int64_t leading, int64_t rows, int columns, const double *x,
                           double *restrict products, double *restrict magnitudes)
{
    for (int64_t i = 0; i < rows; i++) {
        double product = 0;
        double magnitude = 0;
        UNROLL
        for (int j = 0; j < columns; j++) {
            product += a[i + j * leading] * x[j];
            magnitude += fabs(a[i + j * leading]);
        }
        products[i] += product;
        magnitudes[i] += magnitude;
    }
}

static void add_columns(const double *a, int64_t leading, int64_t rows, int64_t columns, const double *x,
                        double *products, double *magnitudes)
{
    enum { GROUP = 8 };
    int64_t j = 0;
    for (; j + GROUP <= columns; j += GROUP)
        add_group(a + j * leading, leading, rows, GROUP, x + j, products, magnitudes);
    for (; j < columns; j++)
        add_group(a + j * leading, leading, rows, 1, x + j, products, magnitudes);
}

const sum_kernel ISA_NAMED(lu_sum_kernel) = {add_patch, add_columns};
