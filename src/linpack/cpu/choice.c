/* Which of the CPU's kernel tables serves a run. */
#include "linpack/cpu/cpu_kernels.h"

lu_backend lu_cpu_backend(compute_device *cpu, cpu_update_kind update, lu_precision precision)
{
    const lu_kernels *tables = precision == PRECISION_FP64 ? lu_cpu_kernels_fp64 : lu_cpu_kernels_fp32;
    return (lu_backend){cpu, &tables[update], precision};
}

const char *cpu_update_name(cpu_update_kind update)
{
    return update == UPDATE_BLAS ? "blas" : "builtin";
}

number_format cpu_update_format(isa_id isa, lu_precision precision)
{
    if (precision == PRECISION_FP64)
        return FORMAT_FP64;
    return precision == PRECISION_MXP && isa_has_bf16(isa) ? FORMAT_BF16 : FORMAT_FP32;
}
