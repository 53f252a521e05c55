/* A device that holds no data: its buffers are NULL, it invents pivots, and it only counts what it is asked to do. */
#ifndef MARTLET_TESTS_HOLLOW_DEVICE_H
#define MARTLET_TESTS_HOLLOW_DEVICE_H

#include "linpack/solver.h"

enum { HOLLOW_LARGEST_NB = 1024 };

/* Its own handle for the one matrix that it serves. */
typedef struct {
    compute_device base;
    lu_layout layout;
    int64_t pivots[HOLLOW_LARGEST_NB];
    int64_t update_flops, columns_factored, blocks_solved;
} hollow_device;

lu_backend hollow_backend(hollow_device *device);

#endif
