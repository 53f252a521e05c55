/* Linpack's kernels for a CPU device. */
#ifndef MARTLET_LINPACK_CPU_KERNELS_H
#define MARTLET_LINPACK_CPU_KERNELS_H

#include "linpack/kernels.h"
#include "node/isa.h"

/* Who does the update's multiply. All else is built in either way. */
typedef enum { UPDATE_BUILTIN, UPDATE_BLAS, UPDATE_KINDS } cpu_update_kind;

extern const lu_kernels lu_cpu_kernels_fp64[UPDATE_KINDS], lu_cpu_kernels_fp32[UPDATE_KINDS];

lu_backend lu_cpu_backend(compute_device *cpu, cpu_update_kind update, lu_precision precision);
const char *cpu_update_name(cpu_update_kind update);

/* What the built-in update multiplies in. */
number_format cpu_update_format(isa_id isa, lu_precision precision);

/* The sum_rows kernel, which needs no stored matrix. */
device_event cpu_sum_rows(compute_device *cpu, const lu_layout *layout, const lu_system *system, device_buffer x,
                          device_buffer sums, device_order order);

/* For a BLAS with threads of its own, which OpenMP does not govern. Returns how many it had; 0 changes nothing. */
int blas_set_threads(int threads);

/* How the linked BLAS describes itself. */
const char *linked_blas_name(void);

/* How many threads may call it at once. */
long linked_blas_most_callers(void);

#endif
