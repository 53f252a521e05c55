/* The rate of any backend's update. */
#ifndef MARTLET_LINPACK_UPDATE_PROBE_H
#define MARTLET_LINPACK_UPDATE_PROBE_H

#include "linpack/kernels.h"

/* Repeats the first update of a real factorisation for a twentieth of a second. `order` is a multiple of `nb`. */
martlet_status probe_update(lu_backend backend, int64_t order, int64_t nb, double *rate);

#endif
