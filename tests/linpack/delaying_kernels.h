/* Linpack's accelerator kernels as plain C, for the delaying plug-in. */
#ifndef MARTLET_TESTS_DELAYING_KERNELS_H
#define MARTLET_TESTS_DELAYING_KERNELS_H

#include "linpack/gpu/parameters.h"
#include "node/format.h"

typedef struct {
    const char *name;
    void (*run)(void *const buffers[3], kernel_parameters parameters, int64_t items);
} plain_kernel;

/* Each ends with an empty entry. */
extern const plain_kernel plain_kernels_fp64[], plain_kernels_fp32[];

#endif
