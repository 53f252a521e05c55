/* One test of the benchmark, from an empty device to a verdict. */
#ifndef MARTLET_LINPACK_BENCHMARK_H
#define MARTLET_LINPACK_BENCHMARK_H

#include "linpack/plan.h"

#include <time.h>

typedef enum { VERDICT_PASSED, VERDICT_FAILED, VERDICT_UNCHECKED, VERDICT_KINDS } lu_verdict;

typedef struct {
    lu_test test;
    lu_precision precision;
    lu_refinement refinement;
    bool is_weighted;
    lu_account account;
    time_t started, ended;
    double seconds, flop_rate;
    lu_accuracy accuracy; /* NaN if unchecked */
    lu_verdict verdict;
} lu_result;

/* Collective over the job; ranks outside the grid sleep. The grid is from job_create_grid. */
martlet_status lu_benchmark(const lu_job *job, const lu_grid *grid, const lu_test *test, double threshold,
                            run_observer observer, lu_result *result);

/* The ranks outside a test's grid sleep until it is over, and then get its result and status. Collective. */
martlet_status lu_tell_spare_ranks(const lu_job *job, martlet_status status, lu_result *result);

#endif
