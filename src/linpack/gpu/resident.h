/* The resident placement: the matrix lives on one accelerator, which does every kernel. */
#ifndef MARTLET_LINPACK_GPU_RESIDENT_H
#define MARTLET_LINPACK_GPU_RESIDENT_H

#include "linpack/kernels.h"
#include "node/accelerator.h"

/* The CPU device only generates the system. Destroying the backend's device leaves both. */
martlet_status resident_create(compute_device *cpu, accelerator *device, lu_precision precision, lu_backend *backend);

#endif
