/* The rate of back-to-back FP64 multiply-adds, which no kernel can beat. */
#ifndef MARTLET_NODE_PEAK_H
#define MARTLET_NODE_PEAK_H

#include "node/device.h"
#include "node/isa.h"

/* In FLOP/s, with all the threads of a CPU device at once. */
double cpu_measure_peak(compute_device *cpu);

typedef struct {
    /* Returns the operations done, which take some tens of microseconds. */
    double (*burst)(void);
} peak_kernel;

ISA_DECLARE(peak_kernel, fma_peak);

#endif
