/* From the caller's columns to the solver's rows. It is compiled once for each instruction set. */
#ifndef MARTLET_API_TRANSPOSE_H
#define MARTLET_API_TRANSPOSE_H

#include "node/isa.h"

#include <stdint.h>

typedef struct {
    /* to[i * pitch + j] = from[i + j * leading] */
    void (*copy)(const double *from, int64_t leading, int64_t rows, int64_t columns, double *to, int64_t pitch);
} transpose_kernel;

ISA_DECLARE(transpose_kernel, api_transpose);

#endif
