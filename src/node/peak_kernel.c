/* Compiled once for each instruction set. */
#include "node/peak.h"
#include "node/simd.h"

/* Enough independent chains to hide the latency of every multiply-add unit. */
enum { CHAINS = SIMD_REGISTERS >= 32 ? 24 : 12, ROUNDS = 8192 };

static double burst(void)
{
    volatile double opaque = 1e-6;
    vector factor = (vector){0} + opaque;
    vector chains[CHAINS];
    UNROLL
    for (int i = 0; i < CHAINS; i++)
        chains[i] = factor * (double)(i + 1);
    for (int round = 0; round < ROUNDS; round++) {
        UNROLL
        for (int i = 0; i < CHAINS; i++)
            chains[i] += chains[i] * factor;
    }
    UNROLL
    for (int i = 1; i < CHAINS; i++)
        chains[0] += chains[i];
    opaque = vector_sum(chains[0]);
    return 2.0 * ROUNDS * CHAINS * LANES;
}

const peak_kernel ISA_NAMED(fma_peak) = {burst};
