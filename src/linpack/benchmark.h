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
    grid_rates rates;
    time_t started, ended;
    double seconds, flop_rate;
    lu_accuracy accuracy; /* NaN if unchecked */
    lu_verdict verdict;
} lu_result;

/* Collective over the machine; ranks outside the grid sleep. The result is whole on the grid's ranks. */
martlet_status lu_benchmark(const lu_machine *machine, const lu_grid *grid, const lu_test *test, double threshold,
                            run_observer observer, lu_result *result);

#endif
