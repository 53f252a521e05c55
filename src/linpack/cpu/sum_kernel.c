#include "linpack/cpu/sum_kernel.h"

#include "node/simd.h"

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

const sum_kernel ISA_NAMED(lu_sum_kernel) = {add_patch};
