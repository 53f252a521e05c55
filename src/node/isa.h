/* The instruction sets that kernels are compiled for, and the choice among them at run time. */
#ifndef MARTLET_NODE_ISA_H
#define MARTLET_NODE_ISA_H

#include "base/status.h"

#include <stdbool.h>

/* Fastest first. */
typedef enum { ISA_AVX512, ISA_AVX2, ISA_NEON, ISA_BASELINE, ISA_COUNT } isa_id;

/*
 * A kernel source is compiled once for each instruction set and names its table with ISA_NAMED (see simd.h).
 * ISA_DECLARE declares all the copies, and ISA_VARIANTS fills an array of pointers to them, indexed by isa_id.
 */
#define ISA_DECLARE(type, name) extern const type name##_avx512, name##_avx2, name##_neon, name##_baseline
#if defined(__x86_64__)
#define ISA_VARIANTS(name) [ISA_AVX512] = &name##_avx512, [ISA_AVX2] = &name##_avx2, [ISA_BASELINE] = &name##_baseline
#elif defined(__aarch64__)
#define ISA_VARIANTS(name) [ISA_NEON] = &name##_neon, [ISA_BASELINE] = &name##_baseline
#else
#define ISA_VARIANTS(name) [ISA_BASELINE] = &name##_baseline
#endif

const char *isa_name(isa_id isa);
bool isa_supported(isa_id isa);

/* The one that MARTLET_ISA forces, or else the fastest that this processor has. */
martlet_status isa_choose(isa_id *isa, bool *forced);

#endif
