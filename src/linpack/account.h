/* Where the speed went: from the peak to the result in five stages, as in the analysis of TSUBAME's Linpack. */
#ifndef MARTLET_LINPACK_ACCOUNT_H
#define MARTLET_LINPACK_ACCOUNT_H

#include "linpack/solver.h"

/* One rank's probed rates, in FLOP/s. */
typedef struct {
    double peak;   /* of multiply-adds, summed over its processors */
    double kernel; /* of the update, likewise, each on data that it already holds */
    double update; /* of the update by all together, with any transfers */
} lu_rates;

typedef enum {
    STAGE_PEAK,
    STAGE_KERNEL,
    STAGE_TRANSFER,
    STAGE_IMBALANCE, /* if every rank kept its probed rate, and all waited for the last */
    STAGE_SHRINKING, /* the same, at the rates that the run's own updates reached */
    STAGE_OTHER,     /* the result: less panels, swaps, messages and solves */
    STAGE_COUNT
} account_stage;

typedef struct {
    double rates[STAGE_COUNT]; /* of the whole grid, after each stage */
    double flops[PROCESSOR_KINDS];
} lu_account;

/* Collective over the grid. `rate` is the result. */
lu_account account_for(MPI_Comm grid, lu_rates probed, lu_tally tally, double rate);

/* The fraction of the rate before it that a stage loses. */
static inline double account_loss(const lu_account *account, account_stage stage)
{
    return 1 - account->rates[stage] / account->rates[stage - 1];
}

const char *account_stage_name(account_stage stage);
const char *processor_kind_name(processor_kind kind);

#endif
