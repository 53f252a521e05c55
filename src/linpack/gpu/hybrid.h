/*
 * The streamed placement: a composite of a host device and any accelerators, which the schedule takes for a plain one.
 * The host holds the matrix and does all but the update, whose rows are split among all by their rates.
 */
#ifndef MARTLET_LINPACK_GPU_HYBRID_H
#define MARTLET_LINPACK_GPU_HYBRID_H

#include "linpack/kernels.h"
#include "node/accelerator_set.h"

typedef struct {
    lu_backend host;
    accelerator_set accelerators;
    double rates[1 + MOST_ACCELERATORS]; /* to start from: the host's, which is 0 to spare it, then theirs */
    bool has_feeder;                     /* the schedule's thread leaves bulk work to the others */
    double (*clock)(void);
} hybrid_options;

/* It serves one matrix at a time. Destroying it leaves the host and the accelerators. */
martlet_status hybrid_create(const hybrid_options *options, lu_backend *backend);

#endif
