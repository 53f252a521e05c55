/* Linpack's kernels for a CPU device. */
#ifndef MARTLET_LINPACK_CPU_KERNELS_H
#define MARTLET_LINPACK_CPU_KERNELS_H

#include "linpack/kernels.h"

/* Who does the update's multiply. All else is built in either way. */
typedef enum { UPDATE_BUILTIN, UPDATE_BLAS, UPDATE_KINDS } cpu_update_kind;

const lu_kernels *lu_cpu_kernels(cpu_update_kind update);
const char *cpu_update_name(cpu_update_kind update);

/* How the linked BLAS describes itself. */
const char *linked_blas_name(void);

/* How many threads may call it at once. */
long linked_blas_most_callers(void);

#endif
