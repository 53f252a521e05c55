/* A short measurement of an accelerator. */
#ifndef MARTLET_LINPACK_GPU_PROBE_H
#define MARTLET_LINPACK_GPU_PROBE_H

#include "linpack/precision.h"
#include "node/accelerator.h"

typedef struct {
    double peak;   /* of multiply-adds, or of the multiply if special units make that faster; in FLOP/s */
    double kernel; /* of the multiply, on data that it already holds */
    double link;   /* in bytes a second, in each direction while both are in use */
} accelerator_rates;

/* The multiply is no larger than `largest_order`, unless that is 0. */
martlet_status accelerator_probe(accelerator *device, lu_precision precision, int64_t largest_order,
                                 accelerator_rates *rates);

#endif
