/* The instruction sets that kernels are compiled for, and the choice among them at run time. */
#ifndef MARTLET_NODE_ISA_H
#define MARTLET_NODE_ISA_H

#include "base/status.h"
#include "node/format.h"

#include <stdbool.h>

/* Fastest first. */
typedef enum { ISA_AVX512, ISA_AVX2, ISA_NEON, ISA_BASELINE, ISA_COUNT } isa_id;

/*
 * A kernel source is compiled once for each instruction set and names its table with ISA_NAMED (see simd.h).
 * ISA_DECLARE declares all the copies, and ISA_VARIANTS fills an array of pointers to them, indexed by isa_id.
 */
#define ISA_DECLARE(type, name) \
    extern const type JOINED(name, _avx512), JOINED(name, _avx2), JOINED(name, _neon), JOINED(name, _baseline)
#if defined(__x86_64__)
#define ISA_VARIANTS(name) \
    [ISA_AVX512] = &JOINED(name, _avx512), [ISA_AVX2] = &JOINED(name, _avx2), [ISA_BASELINE] = &JOINED(name, _baseline)
#elif defined(__aarch64__)
#define ISA_VARIANTS(name) [ISA_NEON] = &JOINED(name, _neon), [ISA_BASELINE] = &JOINED(name, _baseline)
#else
#define ISA_VARIANTS(name) [ISA_BASELINE] = &JOINED(name, _baseline)
#endif

const char *isa_name(isa_id isa);
bool isa_supported(isa_id isa);
isa_id isa_fastest(void);

/* Whether this processor multiplies BF16 within that instruction set. Such kernels are built for x86-64 only. */
bool isa_has_bf16(isa_id isa);
#if defined(__x86_64__)
#define BF16_VARIANT(name) (&name##_bf16)
#else
#define BF16_VARIANT(name) NULL
#endif

/* The one that MARTLET_ISA forces, or else the fastest that this processor has. */
martlet_status isa_choose(isa_id *isa, bool *forced);

#endif
