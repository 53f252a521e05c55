/* Linpack's kernels for a model device: each only says what it would cost. */
#ifndef MARTLET_LINPACK_MODEL_KERNELS_H
#define MARTLET_LINPACK_MODEL_KERNELS_H

#include "linpack/model/costs.h"

/* What a rank's updates came to, with nothing else to do. */
typedef struct {
    double flops, seconds;
} update_totals;

/* Its work counts towards the step of its panel's number, and the solve's towards the step after the last panel. */
extern const lu_kernels lu_model_kernels;

/* Due before the first kernel. Both must outlive the matrix, and `totals` is added to. */
void lu_model_attach(lu_matrix *matrix, const lu_costs *costs, update_totals *totals);

#endif
