/* Compiled once for each instruction set and number format. */
#include "node/peak.h"
#include "node/simd.h"

#if defined(COMPILING_BF16)
#include "node/simd_bf16.h"
#define PEAK_KERNEL fma_peak_bf16
#define MULTIPLY_ADD(chain, factor) pairs_multiply_add(chain, factor, factor)
enum { LANE_OPERATIONS = 4 };
#else
#define PEAK_KERNEL ISA_NAMED(FORMAT_NAMED(fma_peak))
#define MULTIPLY_ADD(chain, factor) ((chain) + (chain) * (factor))
enum { LANE_OPERATIONS = 2 };
#endif

/* Enough independent chains to hide the latency of every multiply-add unit. */
enum { CHAINS = SIMD_REGISTERS >= 32 ? 24 : 12, ROUNDS = 8192 };

static double burst(void)
{
    volatile format_real opaque = 0x1p-20F;
    vector factor = (vector){0} + opaque;
    vector chains[CHAINS];
    UNROLL
    for (int i = 0; i < CHAINS; i++)
        chains[i] = factor * (format_real)(i + 1);
    for (int round = 0; round < ROUNDS; round++) {
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            chains[i] = MULTIPLY_ADD(chains[i], factor);
    }
    UNROLL
    for (int i = 1; i < CHAINS; i++)
        chains[0] += chains[i];
    opaque = vector_sum(chains[0]);
    return (double)LANE_OPERATIONS * ROUNDS * CHAINS * LANES;
}

const peak_kernel PEAK_KERNEL = {burst};
