/* The rate of back-to-back multiply-adds, which no kernel can beat. */
#ifndef MARTLET_NODE_PEAK_H
#define MARTLET_NODE_PEAK_H

#include "node/device.h"
#include "node/isa.h"

/* In FLOP/s, with all the threads of a CPU device at once. */
double cpu_measure_peak(compute_device *cpu, number_format format);

typedef struct {
    /* Returns the operations done, which take some tens of microseconds. */
    double (*burst)(void);
} peak_kernel;

ISA_DECLARE(peak_kernel, fma_peak_fp64);
ISA_DECLARE(peak_kernel, fma_peak_fp32);
extern const peak_kernel fma_peak_bf16;

#endif
