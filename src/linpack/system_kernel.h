/* The generator's inner loop, compiled once for each instruction set. */
#ifndef MARTLET_LINPACK_SYSTEM_KERNEL_H
#define MARTLET_LINPACK_SYSTEM_KERNEL_H

#include "node/isa.h"

#include <stdint.h>

#define GENERATOR_MULTIPLIER UINT64_C(6364136223846793005)

typedef struct {
    /* Each state is that of a column's first entry, and steps down its column. */
    void (*fill_rows)(uint64_t *states, int64_t columns, int64_t rows, double *out, int64_t pitch);
} system_kernel;

ISA_DECLARE(system_kernel, lu_system_kernel);

#endif
