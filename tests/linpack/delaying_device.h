/*
 * A device that does as late, and as far out of order, as its events allow what another device would do. A schedule
 * that forgets a wait gets a wrong answer from it.
 */
#ifndef MARTLET_TESTS_DELAYING_DEVICE_H
#define MARTLET_TESTS_DELAYING_DEVICE_H

#include "linpack/solver.h"

typedef enum {
    CALL_NONE,
    CALL_LOAD,
    CALL_FACTOR_PANEL,
    CALL_PACK_ROWS,
    CALL_SOLVE_ROWS,
    CALL_UPDATE,
    CALL_COPY_B,
    CALL_SOLVE_DIAGONAL,
    CALL_ELIMINATE,
    CALL_SUM_ROWS
} kernel_call;

/* It drops the waits of the `careless` kind of call, to show that this is noticed. The caller destroys both devices. */
lu_backend delaying_backend_create(lu_backend inner, uint64_t seed, kernel_call careless);

#endif
